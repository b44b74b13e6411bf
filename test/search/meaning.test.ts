import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { dot, meaningOf, salience } from "../../src/search/meaning.ts";
import { DIMENSIONS, HEADER_BYTES, ROW_BYTES, VECTORS_VERSION } from "../../src/search/vectors-format.ts";
import { ROOT } from "../support/sandbox.ts";

const cosine = (a, b) => dot(meaningOf(a), meaningOf(b));

test("the vector file has the layout that the reader expects, within its size budget", () => {
  const bytes = readFileSync(join(ROOT, "templates/vectors/words.bin"));
  const [version, dimensions, rows] = [0, 4, 8].map((at) => bytes.readUInt32LE(at));
  expect([version, dimensions]).toEqual([VECTORS_VERSION, DIMENSIONS]);
  expect(bytes.length).toBe(HEADER_BYTES + rows * (4 + ROW_BYTES));
  expect(bytes.length).toBeLessThan(15e6);
});

test.each([
  ["photo", "picture", "invoice"],
  ["postgres", "database", "violin"],
  ["refactor", "refactoring", "referee"],
  ["kubernetis", "kubernetes", "butter"],
])("%s is nearer to %s than to %s", (word, near, far) => {
  expect(cosine(word, near)).toBeGreaterThan(cosine(word, far) + 0.15);
});

test("a polite word weighs less than a topic", () => {
  expect(salience("please")).toBeLessThan(salience("compiler") / 2);
});

test.each(["", "the of", "привет", "翻译", "f".repeat(40)])("%p has no vector", (text) => {
  expect(cosine(text, text)).toBe(0);
});
