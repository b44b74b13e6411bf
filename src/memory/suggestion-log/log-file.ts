import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";
import { exists, fileFacts, readBytes } from "../../system/files.ts";
import { readLines, readStart } from "../../system/lines.ts";
import { decodeText } from "../../text/decode.ts";
import { plural } from "../../text/markdown.ts";
import { LOG_NAMES } from "../old-formats.ts";

const NEW_LOG_NAME = "pythia_log.jsonl";
const MAX_LOG_BYTES = 256 * 1024 * 1024;
const FIRST_TAIL_BYTES = 32 * 1024;

/** The log that exists, under whichever name. */
export function suggestionLogPath(ctx: Context): string {
  return LOG_NAMES.map((name) => join(ctx.stateDir, name)).find(exists) ?? join(ctx.stateDir, NEW_LOG_NAME);
}

/** As some Windows editors save a file. */
export function isUtf16(path: string): boolean {
  const [first = 0, second] = exists(path) ? readStart(path, 2) : [];
  return first >= 0xfe || second === 0;
}

/** Every line that begins at or after the byte `start`, without holding the file in memory. */
export function logLines(path: string, start: number = 0): Iterable<string> {
  const size = fileFacts(path)?.size;
  if (size === undefined) return [];
  if (size > MAX_LOG_BYTES) {
    throw new Failure(`the suggestion log is over the limit of ${MAX_LOG_BYTES} bytes`, {
      place: { file: path },
      hint: "Move its older lines to another file.",
    });
  }
  if (isUtf16(path)) return decodeText(readBytes(path, MAX_LOG_BYTES)).split("\n");
  return readLines(path, { start, maxLineBytes: MAX_LOG_BYTES });
}

/** Reads only as much of the end as it needs. */
export function lastLines(path: string, count: number): string[] {
  const size = fileFacts(path)?.size ?? 0;
  for (let span = FIRST_TAIL_BYTES; count > 0; span *= 4) {
    const lines = [...logLines(path, Math.max(0, size - span))].filter((line) => line !== "");
    if (lines.length >= count || span >= size) return lines.slice(-count);
  }
  return [];
}

export function warnOfDamage(lines: number, ctx: Context): void {
  if (lines === 0) return;
  ctx.warn(`skipped ${plural(lines, "damaged line")} in ${suggestionLogPath(ctx)}. Each line must be one JSON object.`);
}
