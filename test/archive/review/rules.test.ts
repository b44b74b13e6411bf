import { expect, test } from "bun:test";
import fc from "fast-check";
import { measureExtraction } from "../../../scripts/extraction-quality.ts";
import { parseChecklist } from "../../../src/archive/review/checklist.ts";
import { formatListBody } from "../../../src/archive/review/format.ts";
import { FactPool } from "../../../src/archive/review/pool.ts";
import { concernsProject } from "../../../src/archive/review/scope.ts";
import { parseEntries } from "../../../src/archive/review/supermemory.ts";
import { asciiHash, factHash, tagOf } from "../../../src/memory/candidates/identity.ts";
import { similarity } from "../../../src/memory/candidates/likeness.ts";
import { findSecret } from "../../../src/memory/candidates/sensitive.ts";
import { lastingStatements } from "../../../src/memory/candidates/statements.ts";
import { oneLine } from "../../../src/text/markdown.ts";
import pythonRatios from "../../fixtures/archive-review/ratios.json";
import { forAll, textFrom } from "../../support/properties.ts";

function poolOf(texts) {
  const pool = new FactPool();
  pool.absorb(texts.map((text) => ({ text, group: "2026-05-01", link: "[[Source]]" })));
  return pool;
}

function relation(a, b) {
  const pool = poolOf([a, b]);
  return pool.byTag.size === 1 ? "duplicate" : pool.conflicts(3).size > 0 ? "conflict" : "separate";
}

test("tags are those of hermes-brain-template", () => {
  expect(tagOf(factHash("Prefers metric units."))).toBe("06ed6463");
  expect(tagOf(factHash("Units — prefers metric"))).toBe("e6de1af4");
  expect(tagOf(factHash("  prefers  METRIC units _(session `20260501_a`)_"))).toBe("06ed6463");
  forAll(fc.string(), (text) => factHash(`a${text}`) === asciiHash(`a${text}`));
});

test("defect: facts in other scripts no longer share a tag", () => {
  expect(tagOf(asciiHash("喜欢公制单位"))).toBe("da39a3ee");
  expect(new Set(["喜欢公制单位", "不喝咖啡", "любит чай", "любит кофе", "🙂", "🙃"].map(factHash)).size).toBe(6);
  expect(factHash("Café noir")).toBe(factHash("CAFE\u0301 noir"));
});

test("two facts whose tags collide by chance are both kept", () => {
  const texts = ["Owns 11179 books", "Owns 52715 books"];
  expect(new Set(texts.map((text) => tagOf(factHash(text)))).size).toBe(1);
  expect(Array.from(poolOf([...texts, ...texts]).byTag.values(), (fact) => fact.sightings.length)).toEqual([2, 2]);
});

test("no-break spaces and colour codes hide no fact and no tick", () => {
  expect(parseEntries("##\u00a02026-05-01\n-\u00a0Drinks tea\n\x1b[1m- Owns a kayak\x1b[0m")).toHaveLength(2);
  expect(parseChecklist("-\u00a0[x]\u00a0Drinks tea").entries).toMatchObject([{ verdict: "approved" }]);
});

test("ratios are those of Python's difflib", () => {
  const rounded = (a, b) => Number(similarity(a, b).toFixed(4));
  expect([rounded("tide", "diet"), rounded("diet", "tide"), rounded("", "")]).toEqual([0.25, 0.5, 1]);
  expect(rounded("prefers metric units", "prefers imperial units")).toBe(0.8571);
  expect(rounded("the backup runs at 02:00", "the backup runs at 03:00")).toBe(0.9583);
  expect(rounded("user likes tabs in go files", "user dislikes tabs in go files")).toBe(0.9474);
  for (const [a, b, ratio] of pythonRatios) expect(similarity(a, b)).toBe(ratio);
});

test.each([
  ["The backup runs at 02:00", "The backup runs at 03:00", "conflict"],
  ["User likes tabs in Go files", "User dislikes tabs in Go files", "conflict"],
  ["User likes tabs in Go files", "User does not like tabs in Go files", "conflict"],
  ["Always squash before merging", "Never squash before merging", "conflict"],
  ["The request timeout is 1.5 seconds", "The request timeout is 15 seconds", "conflict"],
  ["Keep telemetry enabled on build machines", "Keep telemetry disabled on build machines", "conflict"],
  ["I prefer C++ for drivers", "I prefer C# for drivers", "separate"],
  ["Prefers metric units", "Prefers imperial units", "separate"],
  ["The weekly report goes out on Monday morning", "The weekly report goes out on Sunday morning", "separate"],
  ["Run the slow test suite on release branches", "Run the slow test suite only on release branches", "separate"],
  [
    "In every source file of ours prefer tabs to spaces",
    "In every source file of ours prefer spaces to tabs",
    "separate",
  ],
  ["Prefers a dark colour scheme in editors", "Prefers a dark color scheme in editors", "duplicate"],
  ["Prefers dark mode in all editors", "Prefers dark mode in all the editors.", "duplicate"],
  [
    "User prefers concise answers without any preamble",
    "User prefers concise answers without any long preamble",
    "duplicate",
  ],
  ["The webhook of the shop must use http", "The webhook of the shop must use https", "separate"],
  ["Orders live in the table user", "Orders live in the table users", "separate"],
  ["The link carries 100 MB a second", "The link carries 100 Mb a second", "separate"],
  ["Don't use default exports", "Do not use default exports", "duplicate"],
])("defect: fuzzy matching keeps contradictions: %s / %s", (a, b, expected) => {
  expect([relation(a, b), relation(b, a)]).toEqual([expected, expected]);
});

test("facts that differ in a number are never merged", () => {
  const words = textFrom(["the", "backup", "runs", "at", "night", "not", "port"], 20, " ");
  forAll(
    words,
    words,
    fc.nat(),
    fc.nat(),
    (start, end, a, b) => a === b || poolOf([a, b].map((n) => `${start} ${n} ${end}`)).byTag.size === 2,
  );
});

test("any fact comes back from the list as it went in, and stays inert there", () => {
  const parts = [
    "word",
    " ",
    "`",
    "```",
    "![[x]]",
    "[[",
    "<script>",
    "<%",
    "`= 1`",
    "&lt;",
    "`#0a1b2c3d`",
    "- [x] ",
    "<!--",
    "日本",
    "|",
  ];
  forAll(textFrom(parts), (written) => {
    const text = oneLine(`Fact ${written}`);
    const [fact] = poolOf([text]).byTag.values();
    const body = formatListBody([{ ...fact, flags: ["transient", "stale 61d"] }], new Map());
    const list = parseChecklist(body);
    expect(list.entries).toMatchObject([{ text, tag: fact.tag, verdict: "pending", notes: [] }]);
    expect([list.listed, list.prose.size]).toEqual([[fact.tag], 0]);
    expect(body).not.toMatch(/!\[|<script|<%|`=/);
  });
});

test.each([
  "The staging password is plumtree",
  "plumtree is the wifi password",
  "My API key is plumtree",
  "secret_key plumtree",
  "The deploy key is plumtree0123456789abc",
  "Send Bearer plumtree.plumtree",
  "The token for CI: plumtreeplumtree00",
  "Uses ssh-ed25519 AAAAplumtreeplumtreeplumtree",
  `Uses ghp_${"plumtree".repeat(4)} for CI`,
  `${"plumtree".repeat(3)}.plumtree.${"plumtree".repeat(3)}`,
])("defect: a secret is found by value or by word, and never quoted: %s", (text) => {
  expect(findSecret(text, (same) => same).excerpt).not.toContain("plumtree");
});

test.each([
  ["a fence", "Look:\n```\nAlways use tabs in Go files.\n```"],
  ["a quotation", "> Always use tabs in Go files."],
  ["quoted sentences", 'The guide has "Be brief. Always use tabs in Go files. Be kind." in it.'],
  ["a comment", "// Always use tabs in Go files."],
  ["a pasted log", "Here is the output:\n\nAlways use tabs in Go files."],
  ["a pasted document", "Review it\n\n# Style\n\n- Always use tabs in Go files."],
  ["reported speech", "The reviewer wrote: Nice. Always use tabs in Go files."],
  [
    "a long paste",
    `Thoughts?\n\n${"Some words. ".repeat(200)}\n\nAlways use tabs in Go files.\n\n${"More words. ".repeat(200)}`,
  ],
])("nothing is taken from %s", (_, message) => {
  expect(lastingStatements(message)).toEqual([]);
  expect(lastingStatements(`Never commit on Fridays.\n${message}`)).toEqual(["Never commit on Fridays."]);
});

test("a statement is taken from the middle of a message, and after a fenced paste", () => {
  const message = "I got this error:\n```\nboom\n```\nFix it. Also, always run `make check. Really` first. Thanks!";
  expect(lastingStatements(message)).toEqual(["Always run `make check. Really` first."]);
});

test.each([
  ["We use pnpm, not npm.", true],
  ["Never edit files under proto/gen.", true],
  ["I prefer tabs in this repo.", true],
  ["Always deploy Harbour from main.", true],
  ["Always sign commits.", false],
  ["I prefer short answers.", false],
  ["My timezone is Europe/Lisbon.", false],
])("%s belongs to its project: %p", (text, expected) => {
  expect(concernsProject(text, "harbour")).toBe(expected);
});

test("extraction is precise on the held-out, model-labelled statements", () => {
  const { statements, precision, recall } = measureExtraction("held-out");
  expect(statements).toBeGreaterThanOrEqual(150);
  expect(precision).toBeGreaterThanOrEqual(0.8);
  expect(recall).toBeGreaterThanOrEqual(0.6);
});
