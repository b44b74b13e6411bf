// Tries the limits of spec/limits.md through dist/perseus. A word picks the trials whose names hold it.
import { Sandbox } from "../test/support/sandbox.ts";
import { GROWTH, type Growth } from "./check/limits/growth.ts";
import { type Job, type Outcome, runJob } from "./check/limits/run.ts";
import { TRIALS, type Trial } from "./check/limits/trials.ts";

const MAX_PEAK_MB = 1024;
const GROWTH_FACTOR = 4;
const MAX_SLOWDOWN = 9;
/** Below this, a busy machine's noise outweighs the work. */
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
    ({ ms, peakMb }) => `${ms.toFixed(0).padStart(6)} ms ${peakMb.toFixed(0).padStart(5)} MiB`,
  );
  console.log(`${all.length > 0 ? "FAIL" : "ok  "} ${name.padEnd(36)} ${costs.join(" ")}  ${all.join("; ")}`.trimEnd());
  if (all.length > 0) process.exitCode = 1;
}

function tryLimit({ name, limit, job, past }: Trial): void {
  const [at, above] = [limit, limit + 1].map((size) => run((box) => job(size, box))) as [Outcome, Outcome];
  const said = ({ output }: Outcome): string => JSON.stringify(output.slice(-200));
  const faults = [];
  if (at.code !== 0 || past.test(at.output)) faults.push(`at the limit: ${said(at)}`);
  if (!past.test(above.output)) faults.push(`past the limit: ${said(above)}`);
  report(name, [at, above], faults);
}

function tryGrowth({ name, count, job }: Growth): void {
  const [small, large] = [count, count * GROWTH_FACTOR].map((size) => run(() => job(size))) as [Outcome, Outcome];
  const faults = large.ms > MAX_SLOWDOWN * Math.max(small.ms, NOISE_MS) ? ["grows faster than the job"] : [];
  if (large.code !== 0) faults.push(`failed: ${JSON.stringify(large.output.slice(-200))}`);
  report(`growth: ${name}`, [small, large], faults);
}

const word = process.argv[2] ?? "";
TRIALS.filter(({ name }) => name.includes(word)).forEach(tryLimit);
GROWTH.filter(({ name }) => `growth: ${name}`.includes(word)).forEach(tryGrowth);
