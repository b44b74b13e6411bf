import { expect, spyOn, test } from "bun:test";
import * as fs from "node:fs";
import { appendLines } from "../../src/system/append.ts";
import { createFile, sweepTemporaries } from "../../src/system/writes.ts";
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

test("creating a file never replaces one, and leaves nothing behind", () => {
  const box = sandbox({ "taken.md": "mine" });
  expect([createFile(box.path("taken.md"), "new"), createFile(box.path("free.md"), "new")]).toEqual([false, true]);
  expect([box.read("taken.md"), box.read("free.md")]).toEqual(["mine", "new"]);
  expect(fs.readdirSync(box.ws).sort()).toEqual(["free.md", "taken.md"]);
});

test("a sweep removes a dead writer's temporary file, and spares a live writer's", () => {
  const [dead, live] = [Bun.spawnSync(["git", "--version"]).pid, process.pid].map((pid) => `.perseus-${pid}-a1.tmp`);
  const box = sandbox({ [dead]: "", [live]: "" });
  sweepTemporaries(box.ws);
  expect(fs.readdirSync(box.ws)).toEqual([live]);
});
