import type { Context } from "../../core/context.ts";
import { oneLine } from "../../text/markdown.ts";

const MAX_DETAIL_LENGTH = 600;

export type Level = "OK" | "WARN" | "FAIL";
export type Result = [level: Level, detail: string];

/** A thrown failure is a `FAIL`. Checks are by name, in the order they are shown. */
export type Checks = Record<string, (ctx: Context) => Result | Promise<Result>>;

export interface Finding {
  level: Level;
  check: string;
  detail: string;
}

export function finding(check: string, [level, detail]: Result): Finding {
  return { level, check, detail: oneLine(detail, MAX_DETAIL_LENGTH) };
}

export function findingLine({ level, check, detail }: Finding): string {
  return `${level} ${check}: ${detail}`;
}
