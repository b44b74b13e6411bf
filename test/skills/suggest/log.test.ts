import { expect, test } from "bun:test";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Context } from "../../../src/core/context.ts";
import {
  appendEntry,
  labelsSignature,
  readLabelled,
  readSuggestions,
} from "../../../src/memory/suggestion-log/store.ts";
import { FEATURES } from "../../../src/registry.ts";
import { ROOT, useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const LOG = "~/.perseus/pythia_log.jsonl";
const STORED = readFileSync(join(ROOT, "test/fixtures/suggestion-log/v1.jsonl"), "utf8");

const contextOf = (box) => new Context({ cwd: box.ws, env: box.env, stderr() {} }, FEATURES);
const tasksIn = (box) => readSuggestions(contextOf(box)).map(({ task }) => task);

test.each([
  ["plain", STORED],
  ["marked, with CRLF", `\ufeff${STORED.replaceAll("\n", "\r\n")}`],
  ["UTF-16", Buffer.from(`\ufeff${STORED}`, "utf16le")],
  ["torn", `${STORED}{"task": "cut`],
])("a stored log is read and appended to: %s", (_, content) => {
  const box = sandbox({ [LOG]: content });
  appendEntry({ task: "DB_PASSWORD=hunter2hunter" }, contextOf(box));
  const labelled = readLabelled(contextOf(box));
  expect(labelled.map(({ choice, response }) => choice ?? response)).toEqual(["skill:ripgrep", "script:release"]);
  expect(tasksIn(box).slice(3)).toEqual(["DB_PASSWORD=[REDACTED:secret]"]);
});

test("the signature ignores our appends, and notices labels and others' edits", async () => {
  const box = sandbox({ [LOG]: STORED });
  const ctx = contextOf(box);
  const seen = [labelsSignature(ctx)];
  appendEntry({ task: "one" }, ctx);
  expect(labelsSignature(ctx)).toBe(seen[0]);
  await box.perseus(["oracle", "accept", "latest"]);
  seen.push(labelsSignature(ctx));
  appendFileSync(box.path(LOG), '{"task": "by hand", "accepted": true}\n');
  appendEntry({ task: "two" }, ctx);
  expect(new Set([...seen, labelsSignature(ctx)]).size).toBe(3);
});

test("trimming drops unlabelled entries first, and keeps damaged lines", () => {
  const box = sandbox({ [LOG]: `not json\n${STORED}`, "~/.perseus/config.yaml": "pythia:\n  max_entries: 4\n" });
  for (const task of ["a", "b", "c"]) appendEntry({ task }, contextOf(box));
  expect(tasksIn(box)).toEqual(["search the code", "ship it", "b", "c"]);
  expect(box.read(LOG)).toStartWith("not json\n");
});

test("8 suggestions racing 8 accepts lose nothing, and every id is unique", async () => {
  const box = sandbox();
  const ids = Array.from({ length: 8 }, () => appendEntry({ task: "old" }, contextOf(box)));
  const runs = await Promise.all(
    ids.flatMap((id, index) => [box.binary(["suggest", `new ${index}`]), box.binary(["oracle", "accept", id])]),
  );
  expect(runs.map(({ code }) => code)).toEqual(Array(16).fill(0));
  const entries = readSuggestions(contextOf(box));
  expect(new Set(entries.map(({ timestamp }) => timestamp)).size).toBe(16);
  expect(entries.filter(({ accepted }) => accepted).map(({ timestamp }) => timestamp)).toEqual(ids);
}, 60_000);
