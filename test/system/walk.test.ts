import { expect, test } from "bun:test";
import { symlinkSync } from "node:fs";
import { foldersUnder, inPathOrder } from "../../src/system/walk.ts";
import { useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();

function walked(rules) {
  const box = sandbox({ "top/a/1": "", "top/a/deep/2": "", "top/a.txt": "", "other/3": "" });
  const links = { "top/a/up": "..", "top/b": "a", "top/out": "../other", "other/back": "../top" };
  for (const [link, target] of Object.entries(links)) symlinkSync(target, box.path(link));
  const folders = [...foldersUnder(box.path("top"), { maxDepth: 9, ...rules })];
  return folders
    .flatMap(({ way, files }) => files.map(({ name }) => way + name))
    .sort(inPathOrder)
    .join(" ");
}

test.each([
  ["a link is a file unless links are followed", {}, "a/1 a/deep/2 a/up a.txt b out"],
  ["no folder is opened twice", { follows: () => true }, "a/1 a/deep/2 a.txt out/3"],
  [
    "a copy repeats a folder, but no loop",
    { follows: () => true, repeats: true },
    "a/1 a/deep/2 a.txt b/1 b/deep/2 out/3",
  ],
  ["a link that is turned down is left out", { follows: () => false }, "a/1 a/deep/2 a.txt"],
])("%s", (_, rules, files) => expect(walked(rules)).toBe(files));

test.each([
  ["depth", { maxDepth: 1 }, "a/1 a/up a.txt b out"],
  ["names", { maxNames: 5 }, "a/1 a.txt b out"],
])("the limit of %s is reported once", (limit, rules, files) => {
  const told = [];
  expect(walked({ ...rules, overLimit: (kind) => told.push(kind) })).toBe(files);
  expect(told).toEqual([limit]);
});
