import type { Sandbox } from "../../../test/support/sandbox.ts";
import type { Files, Job } from "./run.ts";

export interface Trial {
  name: string;
  limit: number;
  job(size: number, box: Sandbox): Job;
  /** What the output holds past the limit, and not at it. */
  past: RegExp;
  /** The exit code at the limit, if not 0. */
  code?: number;
}

export const KIB = 1024;
export const MIB = 1024 * KIB;
const OVER = /limit of|over \d+|at most|more than/;

export function trial(name: string, limit: number, job: Trial["job"], past: RegExp = OVER): Trial {
  return { name, limit, job, past };
}

export function command(line: string, files: Files = {}, ...words: string[]): Job {
  return { args: [...line.split(" "), ...words], files };
}

export function piped(line: string, stdin: string, files: Files = {}): Job {
  return { ...command(line, files), stdin };
}

/** Exactly `size` bytes: `start`, then lines that are comments in YAML and headings in markdown. */
export function filled(size: number, start: string = ""): string {
  return `${start.padEnd(size - 1, `# ${"filler ".repeat(11)}\n`)}\n`;
}

export function letters(count: number): string {
  return "x".repeat(count);
}
