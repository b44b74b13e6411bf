import { expect, test } from "bun:test";
import { TARGETS } from "../../scripts/releases/targets.ts";
import { ASSISTANT_FILES } from "../../src/core/assistant-files.ts";
import { readPage } from "./pages.ts";

function rowsUnder(heading) {
  const section = readPage("spec/support.md")
    .prose.split("\n## ")
    .find((text) => text.startsWith(heading));
  return section
    .match(/^\|.*\|$/gm)
    .slice(2)
    .map((row) => row.split("|").slice(1, -1))
    .map((cells) => cells.map((cell) => cell.trim()));
}

test("each assistant's row says what its data file says", () => {
  const rows = rowsUnder("Assistants");
  const known = ASSISTANT_FILES.map(({ title, tried }) => [title, tried ?? "Never run"]);
  expect(rows.map((row) => row.slice(0, 2)).sort()).toEqual(known.sort());
  for (const { title } of ASSISTANT_FILES.filter(({ variables }) => variables.length === 0))
    expect(rows.find(([name]) => name === title)[2]).toContain("no variable");
});

test("each target of a release has a row", () => {
  const shown = rowsUnder("Platforms").flatMap(([names]) => names.match(/[\w-]+/g));
  expect(shown.sort()).toEqual(TARGETS.map(({ name }) => name).sort());
});
