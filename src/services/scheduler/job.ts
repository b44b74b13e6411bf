import { sha256 } from "../../text/scalars.ts";

/** What tells one scheduled job from every other. */
export interface JobKey {
  /** The kind of job, such as `perseus-render`. Letters, digits and hyphens. */
  tag: string;
  /** What it keeps fresh, usually a path. A job replaces the one with the same tag and subject. */
  subject: string;
}

export interface Job extends JobKey {
  /** The program and its arguments. */
  argv: string[];
  /** Where it runs. */
  folder: string;
  /** Added to the scheduler's own sparse environment. */
  env: Record<string, string>;
  everySeconds: number;
}

export function jobName({ tag, subject }: JobKey): string {
  return `${tag}-${sha256(subject).slice(0, 8)}`;
}

export function everyMinutes({ everySeconds }: Job): number {
  return Math.max(1, Math.floor(everySeconds / 60));
}
