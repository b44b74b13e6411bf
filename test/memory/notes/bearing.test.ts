import { expect, test } from "bun:test";
import fc from "fast-check";
import { chancesOf, sharedWords, storedModel, WIDTH } from "../../../src/memory/notes/bearing.ts";
import { DIMENSIONS } from "../../../src/search/encoder/layout.ts";
import { stemsOf } from "../../../src/search/words.ts";
import { forAll } from "../../support/properties.ts";

const odds = fc.integer({ min: -80, max: 80 }).map((tenths) => Math.exp(tenths / 10));

test("the stored model fits the encoder", () => {
  const { attention, links } = storedModel();
  expect([attention.length, links.length]).toEqual([DIMENSIONS, WIDTH ** 2]);
  expect([...attention, ...links].every(Number.isFinite)).toBe(true);
});

test("chances keep the order of the odds, and a rival only lowers them", () => {
  forAll(fc.array(odds, { minLength: 1, maxLength: 11 }), odds, (others, rival) => {
    const sorted = others.toSorted((a, b) => a - b);
    const [before, after] = [chancesOf(sorted, 12), chancesOf([...sorted, rival], 12)];
    for (const [at, chance] of before.entries()) {
      expect(chance).toBeGreaterThanOrEqual(before[at - 1] ?? 0);
      expect(chance).toBeLessThan(1);
      expect(after[at]).toBeLessThan(chance);
    }
  });
});

test("a lone note must beat silence, and a very likely one beats any number of equals", () => {
  expect(chancesOf([0.25], 1)).toEqual([0.2]);
  expect(chancesOf(Array(12).fill(1), 12)[0]).toBeLessThan(0.1);
  expect(chancesOf(Array(12).fill(200), 12)[0]).toBeGreaterThan(0.8);
});

test("among many notes, one must be likelier to beat silence", () => {
  expect([10, 25, 400].map((notes) => chancesOf([4], notes)[0])).toEqual([0.8, 0.8, 0.5]);
});

test("a word that every candidate holds tells them apart less than one that a single note holds", () => {
  const notes = ["invoices are numbered", "invoices need a footer", "invoices go by zeppelin"].map((text) =>
    stemsOf(text),
  );
  const [first, , last] = sharedWords("zeppelin invoices", notes);
  expect(last.distinctive).toBeGreaterThan(3 * first.distinctive);
  expect(last.coverage).toBeGreaterThan(first.coverage);
});
