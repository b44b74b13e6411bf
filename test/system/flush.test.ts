import { expect, spyOn, test } from "bun:test";
import * as fs from "node:fs";
import { appendLines } from "../../src/system/append.ts";
import { useSandboxes } from "../support/sandbox.ts";
import { stepsOf } from "../support/steps.ts";

const sandbox = useSandboxes();

test.each([
  ["checkpoint --task Sail", /checkpoints.2[^ ]*\.yaml$/],
  ["vault add Otters", /vault.otters[^ ]*\.md$/],
  ["inbox send Ahoy", /inbox.*\.yaml$/],
  ["agora add Scrub", /tasks.task-[^ ]*\.md$/],
  ["render source.md -o out.md", /out\.md$/],
])("`%s` flushes its file to the disk before the file takes its name", async (line, name) => {
  const steps = await stepsOf(sandbox({ "source.md": "@perseus\nText\n" }), line.split(" "));
  const published = steps.find((step) => step.startsWith("publish ") && name.test(step));
  const [temporary] = /(?<=^publish ).*?\.tmp/.exec(published);
  const own = steps.filter((step) => step.includes(temporary));
  expect(own.slice(0, 3)).toEqual([`write ${temporary}`, `flush ${temporary}`, published]);
});

test("lines that are added to a log are flushed once they are written", () => {
  const box = sandbox();
  const flushed = [];
  using _flush = spyOn(fs, "fsyncSync").mockImplementation(() => flushed.push(box.read("log.jsonl")));
  appendLines(box.path("log.jsonl"), ["1", "2"]);
  expect(flushed).toEqual(["1\n2\n"]);
});
