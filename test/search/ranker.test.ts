import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { encode } from "../../src/search/meaning.ts";
import { rank } from "../../src/search/ranker.ts";
import * as byWords from "../../src/search/ranker-catalogue.ts";
import { packCatalogue, unpackCatalogue } from "../../src/search/ranker-file.ts";
import { CONFIDENT, FITS } from "../../src/search/relevance.ts";
import { ROOT } from "../support/sandbox.ts";

const { withMeanings } = byWords;
const vectors = (texts) => texts.map(encode);
const prepareCatalogue = (documents) =>
  withMeanings(
    byWords.prepareCatalogue(documents),
    documents.map((fields) => fields.map(({ text }) => text).join(" ")),
    vectors,
  );
const teach = (known, examples) =>
  withMeanings(byWords.teach(known, examples), [...Array(known.encoded), ...examples.map(({ text }) => text)], vectors);

const SKILLS = {
  "db-migrate": "Create and apply database schema migrations",
  releaseNotes: "Write a changelog from the commits since the last tag",
  "shrink-images": "Compress and resize pictures for the web",
  "fix-flaky": "Find why a test fails only sometimes",
  deploy: "Roll out containers to the Kubernetes cluster",
  traduire: "翻译文档 and keep the résumé in step",
};
const NAMES = Object.keys(SKILLS);
const catalogue = prepareCatalogue(Object.entries(SKILLS).map((texts) => texts.map((text) => ({ text, weight: 1 }))));
const best = (query, known = catalogue) => NAMES[rank(known, query)[0].document];
const matchOf = (name, query, known = catalogue) => rank(known, query).find(({ document }) => NAMES[document] === name);
const verdict = (name, text, accepted) => ({ document: NAMES.indexOf(name), text, accepted });

const SEED = { seed: 1, numRuns: 15 };
const anyText = fc.oneof(
  fc.string({ unit: "grapheme" }),
  fc.array(fc.constantFrom(...Object.values(SKILLS).join(" ").split(" "))).map((words) => words.join(" ")),
);
const anyExamples = fc.array(fc.record({ document: fc.nat(NAMES.length - 1), text: anyText, accepted: fc.boolean() }));

test.each([
  ["make these photos smaller", "shrink-images"],
  ["add a column to a postgres table", "db-migrate"],
  ["ship the docker pods", "deploy"],
])("meaning alone finds the document for: %s", (query, name) => {
  expect(best(query)).toBe(name);
  expect(matchOf(name, query)).toMatchObject({ lexical: 0, words: [] });
});

test.each([
  ["Migrating the schemas", "db-migrate", ["migrating", "schemas"]],
  ["release notes", "releaseNotes", ["release", "notes"]],
  ["RESUME", "traduire", ["resume"]],
  ["请翻译", "traduire", ["翻译"]],
])("the matched words of %s are named", (query, name, words) => {
  expect(best(query)).toBe(name);
  expect(matchOf(name, query).words).toEqual(words);
});

test("the thresholds tell a close match from an unrelated query", () => {
  expect(rank(catalogue, "apply the database migrations")[0].score).toBeGreaterThan(CONFIDENT);
  for (const query of ["bake sourdough bread", "who won the battle of Hastings?", "what is it", ""]) {
    expect(rank(catalogue, query)[0].score).toBeLessThan(FITS);
  }
});

test("words answer while vectors wait, and a backlog worked off in steps gives the same catalogue", () => {
  const texts = Object.entries(SKILLS).map((entry) => entry.join(" "));
  let known = byWords.prepareCatalogue(
    Object.entries(SKILLS).map((entry) => entry.map((text) => ({ text, weight: 1 }))),
  );
  expect(matchOf("db-migrate", "apply the database migrations", known).score).toBeGreaterThan(CONFIDENT);
  for (let left = NAMES.length; left > 0; left--) {
    expect(known.encoded).toBe(NAMES.length - left);
    known = withMeanings(unpackCatalogue(packCatalogue(known)), texts, ([first]) =>
      [encode(first), undefined].slice(0, left),
    );
  }
  expect(packCatalogue(known)).toEqual(packCatalogue(catalogue));
});

test("a field counts by its weight", () => {
  const withBody = (weight) => [
    { text: "tidy imports", weight: 1 },
    { text: "webpack", weight },
  ];
  expect(rank(prepareCatalogue([withBody(0.2), withBody(1)]), "webpack").map(({ document }) => document)).toEqual([
    1, 0,
  ]);
});

test("a word counts for more at the start of a document", () => {
  const documents = ["tidy imports webpack", "webpack tidy imports"].map((text) => [{ text, weight: 1 }]);
  expect(rank(prepareCatalogue(documents), "webpack")[0].document).toBe(1);
});

test("a document's own word counts for more than one of an accepted task", () => {
  const known = prepareCatalogue([[], [{ text: "翻译", weight: 1 / 3 }]]);
  expect(rank(teach(known, [{ document: 0, text: "翻译", accepted: true }]), "翻译")[0].document).toBe(1);
});

test("an accepted task wins for itself and for its like", () => {
  const taught = teach(catalogue, [verdict("fix-flaky", "the nightly pipeline is red again", true)]);
  expect(matchOf("fix-flaky", "the nightly pipeline is red again", taught).score).toBeGreaterThan(CONFIDENT);
  expect(best("red pipeline", taught)).toBe("fix-flaky");
  expect(matchOf("fix-flaky", "red pipeline").score).toBeLessThan(FITS);
});

test("a rejection counts only against like tasks, and the later verdict holds", () => {
  const task = "resize the cluster";
  const [no, yes] = [verdict("shrink-images", task, false), verdict("shrink-images", task, true)];
  const rejected = teach(catalogue, [no]);
  expect(matchOf("shrink-images", task, rejected).score).toBeLessThan(matchOf("shrink-images", task).score / 2);
  expect(matchOf("shrink-images", "compress pictures", rejected)).toEqual(
    matchOf("shrink-images", "compress pictures"),
  );
  expect(best(task, teach(catalogue, [no, yes]))).toBe("shrink-images");
  expect(best(task, teach(catalogue, [yes, no]))).toBe("deploy");
});

test("any query gives every document a score from 0 to 1, in falling order", () => {
  expect(rank(prepareCatalogue([]), "anything")).toEqual([]);
  expect(rank(prepareCatalogue([[]]), "anything")[0].score).toBe(0);
  fc.assert(
    fc.property(anyExamples, anyText, (examples, query) => {
      const scores = rank(teach(catalogue, examples), query).map(({ score }) => score);
      expect(scores).toHaveLength(NAMES.length);
      expect(scores.every((score, i) => score >= 0 && score <= (scores[i - 1] ?? 1))).toBe(true);
    }),
    SEED,
  );
});

test("teaching a stored catalogue equals teaching all at once, and leaves the old one as it was", () => {
  const before = packCatalogue(catalogue);
  fc.assert(
    fc.property(anyExamples, anyExamples, (first, second) => {
      const stored = unpackCatalogue(packCatalogue(teach(catalogue, first)));
      expect(packCatalogue(teach(stored, second))).toEqual(packCatalogue(teach(catalogue, [...first, ...second])));
    }),
    SEED,
  );
  expect(packCatalogue(catalogue)).toEqual(before);
});

test("a stored catalogue that is cut short or has any byte changed is refused", () => {
  const bytes = packCatalogue(teach(catalogue, [verdict("deploy", "ship it", true)]));
  fc.assert(
    fc.property(fc.oneof(fc.nat(31), fc.nat(bytes.length - 1)), (at) => {
      expect(unpackCatalogue(bytes.subarray(0, at))).toBeUndefined();
      expect(unpackCatalogue(bytes.map((byte, i) => (i === at ? byte ^ 1 : byte)))).toBeUndefined();
    }),
    SEED,
  );
});

test.each([1, 2, 3])("a catalogue of version %d is refused", (version) => {
  expect(unpackCatalogue(readFileSync(join(ROOT, `test/fixtures/catalogue-v${version}.bin`)))).toBeUndefined();
});

test("the stored format of version 4 opens, at any offset in memory, and holds what would be prepared today", () => {
  const bytes = readFileSync(join(ROOT, "test/fixtures/catalogue-v4.bin"));
  const stored = unpackCatalogue(Uint8Array.of(0, ...bytes).subarray(1));
  const fresh = teach(prepareCatalogue([[{ text: SKILLS.deploy, weight: 1 }]]), [
    { document: 0, text: "ship it", accepted: true },
  ]);
  expect(rank(stored, "ship containers")).toEqual(rank(fresh, "ship containers"));
});
