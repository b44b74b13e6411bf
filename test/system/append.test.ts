import { expect, test } from "bun:test";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isTorn } from "../../src/core/json-lines.ts";
import { ROOT } from "../support/sandbox.ts";

test.skipIf(process.platform === "win32")("an append that the disk cuts short is taken back", () => {
  const folder = mkdtempSync(join(tmpdir(), "append-"));
  const log = join(folder, "log.jsonl");
  writeFileSync(log, '{"kept":1}\n');
  const module = JSON.stringify(join(ROOT, "src/system/append.ts"));
  const program = `require(${module}).appendLines(${JSON.stringify(log)}, ["x".repeat(9000)])`;
  const limited = 'trap "" XFSZ; ulimit -f 2; exec "$0" -e "$1"';
  const { stderr } = Bun.spawnSync(["sh", "-c", limited, process.execPath, program]);
  const left = readFileSync(log, "utf8");
  rmSync(folder, { recursive: true });
  expect(stderr.toString()).toContain("would pass the size limit");
  expect(left).toBe('{"kept":1}\n');
});

test("every start of a record is torn, and neither a whole one nor other text is", () => {
  const record = JSON.stringify({ task: 'a "}" \\ {', env: {}, list: [{ n: 1 }] });
  for (let length = 1; length < record.length; length++) expect(isTorn(record.slice(0, length))).toBe(true);
  expect([record, "{task: 1}", "notes"].filter(isTorn)).toEqual([]);
});
