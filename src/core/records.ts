import { describeError, Failure } from "../system/failure.ts";
import { isMissing } from "../system/files.ts";
import { decodeText } from "../text/decode.ts";
import { oneLine } from "../text/markdown.ts";
import type { Context } from "./context.ts";
import { MAX_TEXT_BYTES } from "./text-files.ts";

const MAX_DAMAGE_WARNINGS = 5;

/** Reads each record. A damaged one is skipped with a warning, and one that went away meanwhile without. */
export function readRecords<Source, T>(
  sources: readonly Source[],
  noun: string,
  read: (source: Source) => T,
  ctx: Context,
): T[] {
  const records: T[] = [];
  let damaged = 0;
  for (const source of sources) {
    try {
      records.push(read(source));
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      if (!isMissing(error) && ++damaged <= MAX_DAMAGE_WARNINGS) ctx.warn(`skipped a ${noun}: ${describeError(error)}`);
    }
  }
  if (damaged > MAX_DAMAGE_WARNINGS) ctx.warn(`skipped ${damaged} damaged ${noun}s in all`);
  return records;
}

/** A field on its way into a store: trimmed, within its limit, and masked. */
export function storableText(text: string, field: string, maxLength: number, ctx: Context): string {
  const trimmed = text.replace(/^\s*\n/, "").trimEnd();
  if (trimmed.length <= maxLength) return ctx.redactForStore(trimmed);
  throw new Failure(`the ${field} has ${trimmed.length} characters, over the limit of ${maxLength}`, {
    hint: "Shorten it, or keep the detail in a file and name that file.",
    exitCode: 2,
  });
}

/** Like `storableText`, for a field that is one line and cannot be empty. */
export function storableLine(text: string, field: string, maxLength: number, ctx: Context): string {
  const line = oneLine(storableText(text, field, maxLength, ctx));
  if (line === "") throw new Failure(`the ${field} is empty`, { hint: "Give it some text.", exitCode: 2 });
  return line;
}

/** Stored text as a short line. Masking comes first, because a secret that is folded or cut matches no rule. */
export function shownLine(text: string, maxLength: number, ctx: Context): string {
  return oneLine(text.length > maxLength || text.includes("\n") ? ctx.redact(text) : text, maxLength);
}

/** An argument's text, or standard input for `-`. */
export function textOrStdin(typed: string | undefined, ctx: Context): string | undefined {
  return typed === "-" ? decodeText(ctx.host.readStdin(MAX_TEXT_BYTES)) : typed;
}
