// Measures which statements `perseus review` picks out. One model wrote both the rules and the labels.
//   bun scripts/extraction-quality.ts [--errors]     `--errors` shows the development set's mistakes only
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { lastingStatements } from "../src/memory/candidates/statements.ts";

export interface Quality {
  statements: number;
  precision: number;
  recall: number;
  mistakes: string[];
}

export function measureExtraction(set: "development" | "held-out"): Quality {
  const path = join(import.meta.dir, `../test/fixtures/archive-review/statements-${set}.txt`);
  const lines = readFileSync(path, "utf8")
    .split(/\r?\n/)
    .filter((line) => /^[+-] /.test(line));
  const isLasting = (line: string): boolean => line.startsWith("+");
  const picked = lines.filter((line) => lastingStatements(line.slice(2)).length > 0);
  const right = picked.filter(isLasting).length;
  return {
    statements: lines.length,
    precision: right / picked.length,
    recall: right / lines.filter(isLasting).length,
    mistakes: lines.filter((line) => isLasting(line) !== picked.includes(line)),
  };
}

if (import.meta.main && process.argv.includes("--errors")) {
  console.log(measureExtraction("development").mistakes.join("\n"));
} else if (import.meta.main) {
  console.log("| Set (model-labelled) | Messages | Precision | Recall |\n|---|---|---|---|");
  for (const set of ["development", "held-out"] as const) {
    const { statements, precision, recall } = measureExtraction(set);
    console.log(`| ${set} | ${statements} | ${precision.toFixed(2)} | ${recall.toFixed(2)} |`);
  }
}
