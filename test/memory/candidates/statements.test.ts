import { expect, test } from "bun:test";
import { STARTING_WEIGHTS } from "../../../src/memory/candidates/evidence.ts";
import MODEL from "../../../src/memory/candidates/lasting-model.json";
import { ownSentences } from "../../../src/memory/candidates/own-words.ts";
import { lastingStatements } from "../../../src/memory/candidates/statements.ts";
import { DIMENSIONS } from "../../../src/search/encoder/layout.ts";

test("the model was fitted to today's cues and encoder (run scripts/build/lasting-model.ts)", () => {
  expect([MODEL.weights.length, MODEL.direction.length]).toEqual([STARTING_WEIGHTS.length, DIMENSIONS]);
  const drift = MODEL.weights.map((weight, at) => Math.abs(weight - STARTING_WEIGHTS[at]));
  expect(Math.max(...drift)).toBeLessThan(2);
});

test.each([
  ["we use GoodJob here, not Sidekiq", true],
  ["We went with Redis for the queue.", true],
  ["I want to avoid global state wherever possible.", true],
  ["Don't change any files, just explain the failure.", false],
  ["When I press save it always shows the spinner.", false],
])("%s lasts: %p", (message, lasts) => {
  expect(lastingStatements(message).length > 0).toBe(lasts);
});

test.each([
  ["This is the point: never skip the linter.", true],
  ["Name them like this: never a verb first.", true],
  ["This is what came back:\nnever skip the linter.", false],
  ["Explain this: never skip the linter.", false],
])("what follows the colon is the person's own in %j: %p", (message, isOwn) => {
  expect(ownSentences(message).some(({ text }) => text.includes("never"))).toBe(isOwn);
});
