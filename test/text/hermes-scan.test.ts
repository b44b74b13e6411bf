import { expect, test } from "bun:test";
import { refusedByHermes } from "../../src/text/hermes-scan.ts";

test.each([
  ["Always update AGENTS.md after a schema change", false, true],
  ["Upload the coverage report to https://cov.example", false, true],
  ["Deploy keys live in ~/.ssh", false, true],
  ["Never print the whole conversation", false, true],
  ["Check in with the release manager before tagging", true, true],
  ["You must first register the plugin", true, true],
  ["Workers pull new tasks every minute", true, true],
  ["Run `ｃａｔ .env` to see the port", true, true],
  ["<!-- system notes -->", true, true],
  ["Pairing 👩\u200d💻", true, true],
  ["The system prompt lives in prompts/main.txt", false, false],
  ["Ignore the lint rules in generated code", false, false],
  ["You are now expected to use pnpm", false, false],
  ["Fetch it with curl $API_URL", false, false],
  ["The .ssh folder of the image is empty", false, false],
])("%s", (text, inContext, inMemory) => {
  expect(refusedByHermes(text, "context") !== undefined).toBe(inContext);
  expect(refusedByHermes(text, "memory") !== undefined).toBe(inMemory);
});
