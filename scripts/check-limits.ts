// Tries the limits of spec/limits.md through dist/perseus. Words pick the trials whose names hold one of them.
import { Sandbox } from "../test/support/sandbox.ts";
import { GROWTH, type Growth } from "./check/limits/growth.ts";
import { MEMORY_GROWTH, MEMORY_TRIALS } from "./check/limits/memory-inputs.ts";
import { PROJECT_GROWTH, PROJECT_TRIALS } from "./check/limits/project-inputs.ts";
import { type Job, type Outcome, runJob } from "./check/limits/run.ts";
import type { Trial } from "./check/limits/trial.ts";
import { TRIALS } from "./check/limits/trials.ts";

const MAX_PEAK_MB = 1024;
const GROWTH_FACTOR = 4;
const MAX_SLOWDOWN = 9;
/** Below this, noise outweighs the work. */
const NOISE_MS = 100;

function run(job: (box: Sandbox) => Job): Outcome {
  const box = new Sandbox({ ".perseus/context.md": "@perseus\n" });
  try {
    return runJob(box, job(box));
  } finally {
    box.remove();
  }
}

function faultsOf({ ended, output, peakMb }: Outcome): string[] {
  return [
    ended && "was ended",
    output.includes("unexpected error") && "gave an unexpected error",
    peakMb > MAX_PEAK_MB && `passed ${MAX_PEAK_MB} MiB`,
  ].filter((fault) => fault !== false);
}

function report(name: string, outcomes: Outcome[], faults: string[]): void {
  const all = [...outcomes.flatMap(faultsOf), ...faults];
  const costs = outcomes.map(
    ({ cpuMs, peakMb }) => `${cpuMs.toFixed(0).padStart(6)} ms ${peakMb.toFixed(0).padStart(5)} MiB`,
  );
  console.log(`${all.length > 0 ? "FAIL" : "ok  "} ${name.padEnd(36)} ${costs.join(" ")}  ${all.join("; ")}`.trimEnd());
  if (all.length > 0) process.exitCode = 1;
}

function tryLimit({ name, limit, job, past, code = 0 }: Trial): void {
  const [at, above] = [limit, limit + 1].map((size) => run((box) => job(size, box))) as [Outcome, Outcome];
  const said = ({ output }: Outcome): string => JSON.stringify(output.slice(-200));
  const faults = [];
  if (at.code !== code || past.test(at.output)) faults.push(`at the limit: ${said(at)}`);
  if (!past.test(above.output)) faults.push(`past the limit: ${said(above)}`);
  report(name, [at, above], faults);
}

function tryGrowth({ name, count, job, code = 0 }: Growth): void {
  const [small, large] = [count, count * GROWTH_FACTOR].map((size) => run((box) => job(size, box))) as [
    Outcome,
    Outcome,
  ];
  const faults = large.cpuMs > MAX_SLOWDOWN * Math.max(small.cpuMs, NOISE_MS) ? ["grows faster than the job"] : [];
  if (large.code !== code) faults.push(`failed: ${JSON.stringify(large.output.slice(-200))}`);
  report(`growth: ${name}`, [small, large], faults);
}

const words = process.argv.slice(2);
const isPicked = (name: string): boolean => words.length === 0 || words.some((word) => name.includes(word));
[...TRIALS, ...PROJECT_TRIALS, ...MEMORY_TRIALS].filter(({ name }) => isPicked(name)).forEach(tryLimit);
[...GROWTH, ...PROJECT_GROWTH, ...MEMORY_GROWTH].filter(({ name }) => isPicked(`growth: ${name}`)).forEach(tryGrowth);
