import { expect, test } from "bun:test";
import { withoutMarks } from "../../src/search/excerpt.ts";
import { searchItems } from "../../src/search/items.ts";
import { encode } from "../../src/search/meaning.ts";
import { parseQuery } from "../../src/search/query.ts";
import { MANY_DOCUMENTS, TEXT_INDEX_SCHEMA, TextIndex } from "../../src/search/text-index.ts";
import { compareTexts } from "../../src/search/twins.ts";
import { inTransaction, openInMemory } from "../../src/system/database.ts";
import { forAll, textFrom } from "../support/properties.ts";

const PIECES = [
  ..."\"“”'*:^()-+{}\\\0 .,",
  "NOT",
  "NEAR",
  " OR ",
  "title:",
  "C++",
  "数据",
  "é",
  "\u0301",
  "İ",
  "⑴",
  "ё",
  " und ",
  "😀",
  "aB",
];

function indexOf(documents) {
  const database = openInMemory();
  database.run(TEXT_INDEX_SCHEMA);
  const index = new TextIndex(database);
  inTransaction(database, () => documents.map((document) => index.add(document)));
  return index;
}

const ranked = (index, text, limit) => index.search(parseQuery(text), { limit }).map(({ key, score }) => [key, score]);
const numbered = (count, prefix, body) => Array.from({ length: count }, (_, n) => ({ key: prefix + n, body: body(n) }));

const vectors = (texts) => texts.map(encode);
const waiting = (texts) => texts.map(() => undefined);

test("words answer while vectors wait, and saved vectors need no source", () => {
  const index = indexOf(["tuning violin strings", "database speed 😀"].map((body) => ({ key: body, body })));
  const search = (source) => index.search(parseQuery("postgres tuning"), { limit: 5, vectors: source });
  expect(search(waiting).map(({ match }) => match)).toEqual(["terms"]);
  const hits = search(vectors);
  expect(hits.map(({ match }) => match).sort()).toEqual(["meaning", "terms"]);
  index.saveMeanings();
  expect(search(waiting)).toEqual(hits);
});

test("a vector is not saved for a document that took the place of its own", () => {
  const index = indexOf([{ key: "a", body: "Postgres is backed up nightly" }]);
  index.catchUp(vectors);
  index.remove(index.idOf("a"));
  index.add({ key: "b", body: "Lunch is at noon" });
  index.saveMeanings();
  expect(index.search(parseQuery("database backup"), { limit: 5, vectors })).toEqual([]);
});

test("items that hold every term are given alone, and equal ones keep their order", () => {
  const texts = ["slow SQL selects need a Postgres index", "queries about a slow violin database", "a", "b", "c", "d"];
  expect(searchItems(texts, String, "slow database queries today", vectors).sort()).toEqual([texts[1], texts[0]]);
  expect(searchItems(texts, String, "slow database queries", vectors)).toEqual([texts[1]]);
  expect(searchItems([2, 1, 3], () => "tuning violin", "postgres tuning", vectors)).toEqual([2, 1, 3]);
});

test.each([
  ["Миграции запускаются только ночью", "миграция"],
  ["Ёлка стоит в холле", "елки"],
  ["Serwer stoi w Łodzi", "lodzi"],
  ["Serwer stoi w Lodzi", "ŁODZI"],
  ["Büro in der Hauptstraße", "HAUPTSTRASSE"],
  ["Edit the conﬁg of ＡＰＩ keys", "config"],
  ["Edit the config of API keys", "ＡＰＩ"],
  ["Die Sicherungen werden nur nachts geprüft", "Sicherung"],
  ["Las migraciones se ejecutan por la noche", "ejecutar"],
  ["Les journaux sont gardés un mois", "journal"],
])("%s is found by %s", (text, query) => {
  expect(searchItems(["Lunch is at noon", "Обед в полдень", text], String, query, waiting)).toEqual([text]);
});

test("what is close in meaning does not hide the start of a word", () => {
  const texts = ["Postgres is backed up nightly", "The databases live on one disk"];
  expect(searchItems(texts, String, "databa", vectors)[0]).toBe(texts[1]);
});

test("a word that most documents hold still fills a list that the other words leave short", () => {
  const index = indexOf([
    ...numbered(MANY_DOCUMENTS, "common", () => "project notes"),
    ...numbered(30, "rare", (n) => `${"otter ".repeat(n + 1)}and the project`),
  ]);
  const kinds = (limit) => ranked(index, "project otter", limit).map(([key]) => key.replace(/\d+/, ""));
  expect(kinds(10)).toEqual(Array(10).fill("rare"));
  expect(kinds(32)).toEqual([...Array(30).fill("rare"), "common", "common"]);
});

test("no query is a syntax error, and a text that has a word finds itself", () => {
  forAll(textFrom(PIECES), (text) => {
    const body = `otter ${text.replaceAll("\0", " ")}`;
    const index = indexOf([{ key: "own", body }]);
    const query = parseQuery(text);
    for (const hit of index.search(query, { limit: 5 })) index.excerpt(query, hit);
    expect(index.search(parseQuery(body.replace(/["“”]/g, " ")), { limit: 5 })).toHaveLength(1);
  });
});

test("equal scores are ordered by key, whatever the order of adding", () => {
  const index = indexOf(["b", "c", "a"].map((key) => ({ key, body: "otter" })));
  expect(index.search(parseQuery("otters"), { limit: 2 }).map(({ key }) => key)).toEqual(["a", "b"]);
});

test("an excerpt is short and shows where most terms meet", () => {
  const filler = "filler ".repeat(100);
  const index = indexOf([{ key: "a", body: `otter ${filler} the otter met a heron ${filler}` }]);
  const query = parseQuery("heron otter");
  const excerpt = withoutMarks(index.excerpt(query, index.search(query, { limit: 1 })[0]));
  expect(excerpt).toMatch(/^…filler .*the otter met a heron.* filler…$/);
  expect(excerpt.length).toBeLessThan(250);
});

test.each([
  ["We use Postgres for the cart.", "use postgres for our carts", "twin"],
  ["Don't deploy on Fridays!", "Do not deploy on Friday", "twin"],
  ["Time out after 30 s", "Time out after 3.0 s", "conflict"],
  ["Keep two replicas", "Keep three replicas", "conflict"],
  ["Deploy on Friday", "Never deploy on Friday", "conflict"],
  ["使用缓存", "不使用缓存", "conflict"],
  ["Use pnpm, not npm", "Use npm, not pnpm", "similar"],
  ["Follow plan A", "Follow plan", "different"],
  ["Run git -C", "Run git -c", "different"],
  ["Written in C", "Written in C++", "different"],
])("%s | %s: %s", (a, b, likeness) => {
  expect([compareTexts(a, b), compareTexts(b, a)]).toEqual([likeness, likeness]);
});
