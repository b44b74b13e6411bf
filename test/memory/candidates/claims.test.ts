import { expect, test } from "bun:test";
import { claimOf, contradicts } from "../../../src/memory/candidates/claims.ts";
import { statementsIn } from "../../../src/memory/candidates/statements.ts";
import { forAll, textFrom } from "../../support/properties.ts";

test.each([
  ["Tokens expire after 72 hours, not 48.", "Reset tokens expire after 48 hours.", true],
  ["It's 72 hours, not 48.", "The refund window is 48 hours.", true],
  ["We use Node 22.", "We use Node 20.", true],
  ["We use GoodJob here, not Sidekiq.", "Background jobs run on Sidekiq.", true],
  ["Never squash merges.", "Always squash merges.", true],
  ["We use npm instead of pnpm.", "Use pnpm, not npm.", true],
  ["We use GoodJob here, not Sidekiq.", "Jobs run on GoodJob rather than Sidekiq.", false],
  ["We use GoodJob here, not Sidekiq.", "GoodJob replaced Sidekiq in March.", false],
  ["The API runs on port 8080.", "The storybook runs on port 6006.", false],
  ["Don't use mocks.", "Shared mocks are kept in the support folder of each package.", false],
  ["Always sign commits, and don't push to main.", "CI deploys main on every push.", false],
  ["Use rebase, not main.", "Releases are cut from main every Tuesday by the release script after review.", false],
  ["Never deploy on Fridays.", "Deploys go through CI.", false],
])("%s against %s: %p", (statement, note, expected) => {
  expect(contradicts(claimOf(statement), claimOf(note))).toBe(expected);
});

const WORDS = [
  "always ",
  "never ",
  "not ",
  "we use ",
  "pnpm ",
  "48 ",
  ", ",
  ". ",
  "\n",
  "- ",
  "`",
  '"',
  "make a rule ",
];

test("no text contradicts itself, and a statement is always the person's words", () => {
  forAll(textFrom(WORDS), (text) => {
    expect(contradicts(claimOf(text), claimOf(text))).toBe(false);
    const letters = (words) => words.toLowerCase().replace(/\W/g, "");
    for (const statement of statementsIn(text.replaceAll("\n", " ")))
      expect(letters(text)).toContain(letters(statement.text));
  });
});
