import { existsSync } from "node:fs";
import { BINARY, type Sandbox } from "../../../test/support/sandbox.ts";

export type Files = Record<string, string>;

export interface Job {
  args: string[];
  files?: Files;
  stdin?: string;
  env?: Record<string, string>;
}

export interface Outcome {
  code: number | null;
  /** By a signal, or for taking too long. */
  ended: boolean;
  /** Standard output, then standard error. */
  output: string;
  /** Processor time, which a busy machine does not stretch. */
  cpuMs: number;
  peakMb: number;
}

const MAX_SECONDS = 30;
const GNU_TIME = "/usr/bin/time";

export function render(source: string, files: Files = {}): Job {
  return { args: ["render", "s.md"], files: { "s.md": `@perseus\n${source}`, ...files } };
}

export function repeated(count: number, piece: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => piece(index)).join("");
}

export function runJob(box: Sandbox, { args, files = {}, stdin = "", env }: Job): Outcome {
  box.write(files);
  // Linux counts the parent's memory into a child's peak, so a small go-between measures it where there is one.
  const isWrapped = process.platform === "linux" && existsSync(GNU_TIME);
  const wrapper = isWrapped
    ? [GNU_TIME, "-qf%M", "-o", box.path("~/peak"), "timeout", "-sKILL", "--foreground", `${MAX_SECONDS}`]
    : [];
  const run = Bun.spawnSync([...wrapper, BINARY, ...args], {
    cwd: box.cwd,
    env: { ...box.env, ...env },
    stdin: Buffer.from(stdin),
    timeout: isWrapped ? undefined : MAX_SECONDS * 1000,
  });
  return {
    cpuMs: Number(run.resourceUsage.cpuTime.total) / 1000,
    code: run.exitCode,
    ended: run.exitCode === null || run.exitCode > 2,
    output: `${run.stdout}${run.stderr}`,
    peakMb: isWrapped ? Number(box.read("~/peak")) / 1024 : run.resourceUsage.maxRSS / 2 ** 20,
  };
}
