import { join } from "node:path";
import type { Context } from "../../../core/context.ts";
import { readText, readTextIfPresent } from "../../../core/text-files.ts";
import { Failure } from "../../../system/failure.ts";
import { fileFacts } from "../../../system/files.ts";
import { readLines, readStart } from "../../../system/lines.ts";
import { decodeText } from "../../../text/decode.ts";
import { parseTimestamp } from "../../../text/time.ts";
import type { Event, Extent } from "../transcript.ts";

export type Fields = Readonly<Record<string, unknown>>;

const MAX_LINE_BYTES = 16 * 1024 * 1024;
const MAX_DOCUMENT_BYTES = 32 * 1024 * 1024;
const OPENING_BYTES = 2048;
const LATEST_TIME = 253_402_000_000_000;
const NO_FIELDS: Fields = {};

// These formats are other programs' internals, so a value of the wrong kind reads as empty.

export function fields(value: unknown): Fields {
  return typeof value === "object" && value !== null ? (value as Fields) : NO_FIELDS;
}

export function text(value: unknown): string {
  return typeof value === "string" ? value : "";
}

export function list(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fields) : [];
}

export function parsed(json: unknown): unknown {
  try {
    return typeof json === "string" ? JSON.parse(json) : json;
  } catch {
    return undefined;
  }
}

/** From epoch milliseconds or a written time. */
export function timeOf(value: unknown, ctx: Context): number | undefined {
  let time = value;
  if (typeof value === "string") time = value.endsWith("Z") ? Date.parse(value) : parseTimestamp(value, ctx.zone);
  return typeof time === "number" && time > 0 && time < LATEST_TIME ? time : undefined;
}

/** The texts of a message's content: a string, or a list of parts. */
export function texts(content: unknown): string[] {
  if (typeof content === "string") return [content];
  return list(content).flatMap((part) => (typeof part.text === "string" && !part.thought ? [part.text] : []));
}

export function homeOf(ctx: Context, variable: string, fallback: string): string {
  const named = ctx.host.env[variable];
  return named ? ctx.path(named) : join(ctx.home, fallback);
}

function tailStart(path: string, { tail }: Extent): number {
  return tail === undefined ? 0 : Math.max(0, (fileFacts(path)?.size ?? 0) - tail);
}

/** The `gap` that opens the events of a JSON Lines file, if the extent leaves out its start. */
export function gapBefore(path: string, extent: Extent): Event[] {
  return tailStart(path, extent) > 0 ? [{ kind: "gap" }] : [];
}

/** The records of a JSON Lines file. `noise` matches lines that are not worth parsing. */
export function* records(
  path: string,
  extent: Extent & { start?: number },
  ctx: Context,
  noise?: RegExp,
): Generator<Fields> {
  const onSkipped = (): void => ctx.warn(`${path}: skipped a record over the limit of ${MAX_LINE_BYTES} bytes`);
  const start = extent.start ?? tailStart(path, extent);
  const options = { maxLineBytes: MAX_LINE_BYTES, start, end: extent.head, onSkipped };
  for (const line of readLines(path, options)) {
    if (line !== "" && !noise?.test(line)) yield fields(parsed(line));
  }
}

/** A transcript that is one JSON value. It is always read whole. */
export function document(path: string): Fields {
  const value = parsed(readText(path, MAX_DOCUMENT_BYTES));
  if (value !== undefined) return fields(value);
  throw new Failure("skipped, as it is not valid JSON", { place: { file: path }, hint: "Repair or remove it." });
}

/** The first value of each name at the start of a JSON file, which spares parsing a long record. An object is `{}`. */
export function openingFields(path: string): Fields {
  const found: Record<string, unknown> = Object.create(null);
  const opening = decodeText(readStart(path, OPENING_BYTES));
  for (const [, name = "", value] of opening.matchAll(/"(\w+)":\s*("(?:[^"\\]|\\.)*"|\{)/g)) {
    found[name] ??= value === "{" ? NO_FIELDS : parsed(value);
  }
  return found;
}

/** A small file beside a transcript, which reads as empty when it is missing or half written. */
export function sideFile(path: string): Fields {
  return fields(parsed(readTextIfPresent(path, MAX_DOCUMENT_BYTES)));
}
