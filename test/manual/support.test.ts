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
  const shown = rowsUnder("Assistants").map(([title, tried, remarks]) => [title, tried, /no variable/.test(remarks)]);
  const known = ASSISTANT_FILES.map(({ title, tried, variables }) => [
    title,
    tried ?? "Never run",
    tried !== undefined && variables.length === 0,
  ]);
  expect(shown.sort()).toEqual(known.sort());
});

test("each target of a release has a row", () => {
  const shown = rowsUnder("Platforms").flatMap(([names]) => names.match(/[\w-]+/g));
  expect(shown.sort()).toEqual(TARGETS.map(({ name }) => name).sort());
});
