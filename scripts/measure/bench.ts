// Times the built binary: `npm run bench [SUITE…]`. Prints a markdown table.
// `bun scripts/measure/bench.ts SUITE…` skips the build, and PERSEUS_BENCH_RUNS changes the usual number of runs.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { newSandbox, type Suite } from "./harness.ts";

const folder = join(import.meta.dir, "jobs");
const suites = readdirSync(folder)
  .sort()
  .map((file) => file.replace(/\.ts$/, ""));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : suites;
const unknown = chosen.find((name) => !suites.includes(name));
if (unknown) {
  console.error(`There is no suite "${unknown}". Choose from: ${suites.join(", ")}.`);
  process.exit(2);
}

console.log("| Job | Median ms | Peak MB | Note |\n|---|---:|---:|---|");
for (const name of chosen) {
  const suite: Suite = (await import(join(folder, `${name}.ts`))).default;
  const box = newSandbox();
  try {
    for (const { job, ms, peakMb, note = "" } of await suite(box)) {
      console.log(`| ${job} | ${ms?.toFixed(ms < 100 ? 1 : 0) ?? ""} | ${peakMb?.toFixed(0) ?? ""} | ${note} |`);
    }
  } finally {
    box.remove();
  }
}
