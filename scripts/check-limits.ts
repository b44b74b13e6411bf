// Tries the limits of spec/limits.md through dist/perseus. Words pick the trials whose names hold one of them.
import { Sandbox } from "../test/support/sandbox.ts";
import { GROWTH, type Growth } from "./check/limits/growth.ts";
import { MEMORY_GROWTH, MEMORY_TRIALS } from "./check/limits/memory-inputs.ts";
import { PROJECT_GROWTH, PROJECT_TRIALS } from "./check/limits/project-inputs.ts";
import { type Job, type Outcome, runJob } from "./check/limits/run.ts";
import type { Trial } from "./check/limits/trial.ts";
import { TRIALS } from "./check/limits/trials.ts";

const GROWTH_FACTOR = 4;
const MAX_SLOWDOWN = 9;
/** Below this, noise outweighs the work. */
const NOISE_MS = 100;

async function run(job: (box: Sandbox) => Job): Promise<Outcome> {
  const box = new Sandbox({ ".perseus/context.md": "@perseus\n" });
  try {
    return await runJob(box, job(box));
  } finally {
    box.remove();
  }
}

function faultsOf({ code, passedCap, output }: Outcome): string[] {
  return [
    passedCap ? `was killed at ${passedCap}` : code > 2 && `crashed with code ${code}`,
    output.includes("unexpected error") && "gave an unexpected error",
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

async function tryLimit({ name, limit, job, past, code = 0 }: Trial): Promise<void> {
  const at = await run((box) => job(limit, box));
  const above = await run((box) => job(limit + 1, box));
  const said = ({ output }: Outcome): string => JSON.stringify(output.slice(-200));
  const faults = [];
  if (at.code !== code || past.test(at.output)) faults.push(`at the limit: ${said(at)}`);
  if (!past.test(above.output)) faults.push(`past the limit: ${said(above)}`);
  report(name, [at, above], faults);
}

async function tryGrowth({ name, count, job, code = 0 }: Growth): Promise<void> {
  const small = await run((box) => job(count, box));
  const large = await run((box) => job(count * GROWTH_FACTOR, box));
  const faults = large.cpuMs > MAX_SLOWDOWN * Math.max(small.cpuMs, NOISE_MS) ? ["grows faster than the job"] : [];
  if (large.code !== code) faults.push(`failed: ${JSON.stringify(large.output.slice(-200))}`);
  report(`growth: ${name}`, [small, large], faults);
}

const words = process.argv.slice(2);
const isPicked = (name: string): boolean => words.length === 0 || words.some((word) => name.includes(word));
for (const trial of [...TRIALS, ...PROJECT_TRIALS, ...MEMORY_TRIALS]) if (isPicked(trial.name)) await tryLimit(trial);
for (const growth of [...GROWTH, ...PROJECT_GROWTH, ...MEMORY_GROWTH])
  if (isPicked(`growth: ${growth.name}`)) await tryGrowth(growth);
