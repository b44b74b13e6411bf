import { readdirSync, rmSync } from "node:fs";
import type { Sandbox } from "../../../test/support/sandbox.ts";
import { type Figure, measure, wordSource } from "../harness.ts";

const FACTS = 10_000;
const REVIEW = "~/Brain/Memory-Review";
const SOURCE = "Supermemory-All-Memory-Entries.md";

export default function suite(box: Sandbox): Figure[] {
  const filler = wordSource();
  // A word with a digit counts as a number, which is compared differently.
  const words = (count: number): string => filler(count).replace(/\d/g, (digit) => `q${"abcdefghij"[Number(digit)]}`);
  const args = ["archive", "consolidate", "--vault", box.path("~/Brain")];
  const forget = (): void => {
    for (const name of readdirSync(box.path(REVIEW))) if (name !== SOURCE) rmSync(box.path(`${REVIEW}/${name}`));
  };
  const firstRun = (name: string, fact: (index: number) => string, expect: string): Figure => {
    const lines = Array.from({ length: FACTS }, (_, index) => `- ${fact(index)}\n`);
    box.write({ [`${REVIEW}/${SOURCE}`]: `## 2026-05-01\n${lines.join("")}` });
    return measure(box, `\`archive consolidate\`: 10,000 ${name}`, args, { expect, runs: 3, before: forget });
  };
  const originals = Array.from({ length: FACTS / 2 }, () => words(14));
  return [
    firstRun(
      "facts that differ in a number",
      (index) => `The nightly backup of volume ${index} is kept`,
      "10000 in conflict",
    ),
    firstRun(
      "facts, half of them near duplicates",
      (index) => `${originals[index >> 1]}${index % 2 ? " too" : ""}`,
      "5000 deduplicated",
    ),
    firstRun("different facts", () => words(14), "Pending: 10000"),
    measure(box, "`archive consolidate`: the same again", args, { expect: "0 new", runs: 3 }),
  ];
}
