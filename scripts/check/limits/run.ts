import { finished, type Sandbox } from "../../../test/support/sandbox.ts";
import { residentMb } from "../../measure/resident.ts";

export type Files = Record<string, string>;

export interface Job {
  args: string[];
  files?: Files;
  stdin?: string;
  env?: Record<string, string>;
}

export interface Outcome {
  code: number;
  /** The cap at which it was killed. */
  passedCap?: string;
  /** Standard output, then standard error. */
  output: string;
  /** Processor time, which a busy machine does not stretch. */
  cpuMs: number;
  peakMb: number;
}

const CAPS = { seconds: 30, megabytes: 1024 };
const LOOK_EVERY_MS = 5;

export function render(source: string, files: Files = {}): Job {
  return { args: ["render", "s.md"], files: { "s.md": `@perseus\n${source}`, ...files } };
}

export function repeated(count: number, piece: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => piece(index)).join("");
}

/**
 * Kills the binary once it passes a cap. Its memory is watched, because under an rlimit the runtime cannot reserve room
 * for compiled code, and quietly runs many times slower.
 */
export async function runJob(box: Sandbox, job: Job, caps: typeof CAPS = CAPS): Promise<Outcome> {
  box.write(job.files ?? {});
  const child = box.start(job.args, job);
  const deadline = performance.now() + caps.seconds * 1000;
  let peakMb = 0;
  let passedCap: string | undefined;
  const watch = setInterval(() => {
    peakMb = Math.max(peakMb, residentMb(child.pid, "peak"));
    if (peakMb > caps.megabytes) passedCap ??= `${caps.megabytes} MiB`;
    if (performance.now() > deadline) passedCap ??= `${caps.seconds} s`;
    if (passedCap) child.kill("SIGKILL");
  }, LOOK_EVERY_MS);
  const { code, stdout, stderr } = await finished(child);
  clearInterval(watch);
  const cpuMs = Number(child.resourceUsage()?.cpuTime.total) / 1000;
  return { code, passedCap, output: stdout + stderr, cpuMs, peakMb };
}
