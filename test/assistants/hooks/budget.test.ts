import { expect, test } from "bun:test";
import fc from "fast-check";
import { fitSections, joinSections, splitSections, withoutPriorityMarks } from "../../../src/text/budget.ts";
import { missingCloser } from "../../../src/text/fences.ts";
import { findImports, neutraliseImports } from "../../../src/text/host-imports.ts";
import { forAll, textFrom } from "../../support/properties.ts";
import { useSandboxes } from "../../support/sandbox.ts";

const sandbox = useSandboxes();
const BLOCKS = [
  "# A\n",
  "## B\n",
  "### C <!-- priority: high -->\n",
  "<!-- priority: low -->\n",
  "\n",
  `${"缓存".repeat(20)}\n`,
  `${"word ".repeat(30)}\n`,
  "```\n# no\n<!-- priority: low -->\ncode\n```\n",
];
const split = (text) => splitSections(text, "perseus render");

test("any text fits any budget, with no fence left open and every loss named", () => {
  forAll(textFrom(BLOCKS, 30), fc.integer({ min: 1, max: 1500 }), (text, budget) => {
    const fitted = fitSections(split(text), budget);
    expect(Buffer.byteLength(fitted.text)).toBeLessThanOrEqual(budget);
    expect(missingCloser(fitted.text.split("\n"))).toBeUndefined();
    if (fitted.leftOut.length === 0) expect(fitted.text).toBe(withoutPriorityMarks(text));
    else if (budget > 80) expect(fitted.text).toEndWith("See `perseus render`.\n");
  });
});

test("sections go whole: lowest priority first, and later before earlier", () => {
  forAll(
    fc.array(fc.constantFrom("low", "normal", "high"), { minLength: 2 }),
    fc.integer({ min: 350, max: 1500 }),
    (marks, budget) => {
      const sections = split(
        marks.map((mark, n) => `## S${n}\n<!-- priority: ${mark} -->\n${"x".repeat(150)}\n\n`).join(""),
      );
      const { text, leftOut } = fitSections(sections, budget);
      const kept = sections.filter((section) => !leftOut.includes(section));
      expect(text).toStartWith(joinSections(kept).trimEnd());
      const worth = (section) => section.priority * 100 - sections.indexOf(section);
      expect(Math.min(...kept.map(worth))).toBeGreaterThan(Math.max(...leftOut.map(worth)));
    },
  );
});

test("a section too large for any budget goes alone, and a lone one is cut short", () => {
  const long = "line of text\n".repeat(100);
  expect(fitSections(split(`## A\n${long}## B\nb\n`), 200).text).toBe(
    "## B\nb\n\n> Left out for size: A. See `perseus render`.\n",
  );
  expect(fitSections(split(long), 200).text).toMatch(/^(line of text\n)+\n> Cut short/);
});

test("a subsection inherits its priority, and keeps the heading above it", () => {
  const body = `${"x".repeat(100)}\n`;
  const text = `## A <!-- priority: low -->\n### A1\n${body}### A2 <!-- PRIORITY: High -->\n${body}## B\n${body}`;
  expect(fitSections(split(text), 280).leftOut.map(({ title }) => title)).toEqual(["A1"]);
});

test("no import survives neutralising, and only backticks and backslashes are added", () => {
  forAll(textFrom(["@a.md", "@b", " ", " ", "\n", "`", "``", "x", ",", "**", "\n```\n", "(", "|"], 20), (text) => {
    const plain = neutraliseImports(text);
    expect(findImports(plain)).toEqual([]);
    expect(plain.replace(/[`\\]/g, "")).toBe(text.replaceAll("`", ""));
  });
});

test("a pack target that Codex reads fits in 32 KiB with the hand-written text", async () => {
  const hand = "A rule of mine.\n".repeat(1500);
  const sections = Array.from({ length: 20 }, (_, n) => `## S${n}\n${"y".repeat(1000)}\n`).join("");
  const entry = (output) => `  - source: .perseus/context.md\n    output: ${output}\n    block: true\n`;
  const box = sandbox({
    "AGENTS.md": hand,
    ".perseus/context.md": `@perseus\n${sections}`,
    ".perseus/pack.yaml": `version: 1\nrenders:\n${entry("AGENTS.md")}${entry("CLAUDE.md")}${entry("small.md")}    budget: 1500\n`,
  });
  expect((await box.perseus(["render"])).stdout).toContain("12 sections left out for size");
  expect(box.read("AGENTS.md")).toStartWith(hand);
  expect(box.read("AGENTS.md").length).toBeWithin(31_500, 32_769);
  expect(box.read("CLAUDE.md")).toContain("## S19");
  expect(box.read("small.md").match(/^## /gm)).toHaveLength(1);
  expect((await box.perseus(["render", "--check"])).code).toBe(0);
});
