import { expect, test } from "bun:test";
import { join } from "node:path";
import { ROOT, useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const lines = (...records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const CATALOGUE = lines(
  { name: "arxiv", description: "Search papers" },
  { name: "db-copy", description: "Dump tables" },
);

function measured(queries, accepted = []) {
  const box = sandbox({
    "set/catalogue.jsonl": CATALOGUE,
    "set/queries.jsonl": lines(...queries),
    "set/accepted.jsonl": lines(...accepted),
  });
  const run = Bun.spawnSync([process.execPath, join(ROOT, "scripts/suggest-quality.ts"), box.path("set")]);
  return { code: run.exitCode, stdout: run.stdout.toString(), stderr: run.stderr.toString() };
}

test("a set is scored before and after teaching", () => {
  const obscure = { text: "feed the parrot", right: ["db-copy"] };
  const queries = [{ text: "search papers", right: ["arxiv"] }, obscure, { text: "who won at Hastings", right: [] }];
  const rows = measured(queries, [obscure]).stdout.match(/^\| set .*/gm);
  expect(rows[0]).toEndWith("| 0.500 | 0.500 | 0.500 | 1.000 | 1.000 | 1.000 |");
  expect(rows[1]).toBe(`| set |${" 1.000 |".repeat(7)}`);
});

test("a right answer that is not in the catalogue is named with its line", () => {
  const { code, stderr } = measured([{ text: "a", right: ["tar"] }]);
  expect(code).toBe(2);
  expect(stderr).toContain('queries.jsonl:1: "tar" is not in catalogue.jsonl');
});
