import { expect, test } from "bun:test";
import { wordFinder } from "../../src/search/words.ts";
import { useSandboxes } from "../support/sandbox.ts";

const sandbox = useSandboxes();

test.each([
  ["we deploy on friday", "deploying", 3],
  ["one migration ran", "migrations", 4],
  ["still hoping", "hope", 6],
  ["a possibility", "possible", 2],
  ["see lib/db.ts", "db.ts", 8],
  ["a catalog", "logging", -1],
  ["the police came", "policy", -1],
])("in %p, %p is at %d", (text, word, at) => {
  expect(wordFinder(word)(text)).toBe(at);
});

test("the narrative and the vault find the same text", async () => {
  const box = sandbox();
  const text = "We decided to deploy each migration before the café opens, with `--force`.";
  await box.perseus(["checkpoint", "--task", "Release", "--notes", text]);
  await box.perseus(["vault", "add", text]);
  for (const [query, isFound] of [
    ["deploying migrations", true],
    ["CAFE", true],
    ["migra", true],
    ["otter", false],
  ]) {
    for (const command of [
      ["memory", "query"],
      ["vault", "search"],
    ]) {
      const { stdout } = await box.perseus([...command, query, "--json"]);
      expect([command, query, stdout.includes("opens")]).toEqual([command, query, isFound]);
    }
  }
});
