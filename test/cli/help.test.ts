import { expect, test } from "bun:test";
import { commandsByArea } from "../../src/cli/help.ts";
import { allCommands, allSpellings } from "../../src/core/definitions.ts";
import { FEATURES } from "../../src/registry.ts";

const commands = allCommands(FEATURES);
const firstWord = ({ name }) => name.split(" ")[0];
const repeated = (words) => words.filter((word, index) => words.indexOf(word) !== index);

test("a command's first word has one area and at most one line in the short help", () => {
  expect(repeated(commandsByArea(FEATURES).flatMap(([, members]) => [...new Set(members.map(firstWord))]))).toEqual([]);
  expect(repeated(commands.filter(({ purpose }) => purpose).map(firstWord))).toEqual([]);
});

test("no pointer stands for a name that is a command or a group", () => {
  const spellings = commands.flatMap(allSpellings);
  const names = commands.flatMap(({ insteadOf = [] }) => insteadOf.map((entry) => [entry].flat()[0]));
  expect(names.filter((name) => spellings.some((spelling) => `${spelling} `.startsWith(`${name} `)))).toEqual([]);
});
