import type { Context } from "../../core/context.ts";

export type Verdict =
  { status: "ok"; value: string } | { status: "warn" | "error"; value: string; remediation: string };

export interface Check {
  id: string;
  label: string;
  /** `warnings` fills with what the stores skip as they are read. A thrown failure is an error. */
  run(ctx: Context, warnings: readonly string[]): Verdict | Promise<Verdict>;
}

const MAX_NAMED = 3;

export function ok(value: string): Verdict {
  return { status: "ok", value };
}

export function warn(value: string, remediation: string): Verdict {
  return { status: "warn", value, remediation };
}

export function error(value: string, remediation: string): Verdict {
  return { status: "error", value, remediation };
}

export function firstFew(items: readonly string[], separator: string = ", "): string {
  const more = items.length > MAX_NAMED ? ` (and ${items.length - MAX_NAMED} more)` : "";
  return items.slice(0, MAX_NAMED).join(separator) + more;
}
