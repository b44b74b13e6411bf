import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { piecesOf, salience } from "../../src/search/encoder/pieces.ts";
import { cosineOf, dot, encode, encodePieces, pieceStates } from "../../src/search/meaning.ts";
import { forAll, textFrom } from "../support/properties.ts";

// Each line is a text and 10,000 times its vector from @lat.md/embed 0.2.0, which runs the same model unrounded.
const REFERENCE = readFileSync(join(import.meta.dir, "reference-vectors.jsonl"), "utf8")
  .trim()
  .split("\n");

test.each(REFERENCE.map((line) => JSON.parse(line)))("the reference encoder agrees on text %#", (text, theirs) => {
  const ours = encode(text);
  expect(dot(ours, theirs) / Math.sqrt(dot(ours, ours) * dot(theirs, theirs))).toBeGreaterThan(0.99);
});

test("a text's vector is of unit length, whatever was encoded before it", () => {
  const before = encode("tide tables");
  forAll(textFrom([..." .\0\n\ud800é😀", "harbour ", "the ", "数据", "x".repeat(40)]), (text) => {
    expect(cosineOf(encode(text), encode(text)) ?? 1).toBeCloseTo(1, 1);
  });
  expect(encode("tide tables")).toEqual(before);
});

test("each word piece is nearest to its own subject, whatever was encoded since", () => {
  const subjects = [encode("a database table"), encode("a ripe fruit")];
  encode("sql banana");
  encodePieces(piecesOf("the tide is low in the harbour"));
  const nearest = pieceStates("sql banana").map((state) => Number(dot(state, subjects[1]) > dot(state, subjects[0])));
  expect(nearest.slice(1, -1)).toEqual([0, 1]);
});

test("a common word weighs less than a topic", () => {
  expect(salience("make")).toBeLessThan(salience("compiler") / 2);
});

test.each([
  "",
  "?!",
  "привет",
  "翻译",
  "f".repeat(40),
  "Die Datenbank wird jede Nacht gesichert",
  "Migracje uruchamiamy tylko w nocy",
])("%p has no vector", (text) => {
  expect(encode(text)).toHaveLength(0);
});

test("an English sentence that is mostly names from code has a vector", () => {
  expect(encode("Never use GlobalScope. Launch coroutines from viewModelScope.")).not.toHaveLength(0);
});
