import type { Context } from "../../core/context.ts";
import { confinedPath } from "../../core/gates.ts";
import { readText } from "../../core/text-files.ts";
import { displayPath } from "../../core/workspace.ts";
import { Failure } from "../../system/failure.ts";
import { looksBinary } from "../../text/decode.ts";
import { withoutFinalNewlines } from "../../text/markdown.ts";
import { GENERATION } from "./settings.ts";

const MAX_SOURCES = 100;
/** Masked beyond the cut, so that a secret lying across it is still recognised. */
const MASKED_MARGIN = 32 * 1024;

export interface Source {
  id: string;
  path: string;
  label: string;
  /** Masked, and numbered as in the file: what the model sees and what quotes are checked against. */
  lines: string[];
  truncated: boolean;
}

export type MaskCounts = Record<string, number>;

/** A secret of several lines becomes one mark. Blank lines take the place of the rest, so line numbers stay true. */
function maskedLines(text: string, counts: MaskCounts, ctx: Context): string[] {
  const original = text.split("\n");
  const masked = ctx.redact(text, counts).split("\n");
  const lines: string[] = [];
  let lost = original.length - masked.length;
  let followsMask = false;
  for (const line of masked) {
    if (lost > 0 && followsMask) {
      const ahead = original.slice(lines.length, lines.length + lost + 1);
      const found = ahead.findIndex((other) => other === line || ctx.redact(other) === line);
      const gap = Math.max(0, found);
      lines.push(...Array<string>(gap).fill(""));
      lost -= gap;
    }
    followsMask = line === "" ? followsMask : line !== original[lines.length];
    lines.push(line);
  }
  return lines;
}

export function sourcePaths(names: readonly string[], base: string, ctx: Context): string[] {
  if (names.length === 0) throw new Failure("no source is named", { hint: 'Add `source="FILE"`.' });
  if (names.length > MAX_SOURCES) {
    throw new Failure(`${names.length} sources are over the limit of ${MAX_SOURCES}`, { hint: "Name fewer." });
  }
  return [...new Set(names.map((name) => confinedPath(name, base, ctx)))];
}

export function readSources(paths: readonly string[], ctx: Context, counts: MaskCounts = {}): Source[] {
  const maxBytes = ctx.setting(GENERATION.maxSourceBytes);
  return paths.map((path, index) => {
    const text = withoutFinalNewlines(readText(path));
    if (looksBinary(text)) throw new Failure(`cannot read ${path}: it is a binary file`, { hint: "Name a text file." });
    const start = text.slice(0, maxBytes + MASKED_MARGIN);
    const masked = Buffer.from(maskedLines(start, counts, ctx).join("\n"));
    const truncated = masked.length > maxBytes || start.length < text.length;
    const shown = new TextDecoder().decode(masked.subarray(0, maxBytes), { stream: true });
    return {
      id: `src${index + 1}`,
      path,
      label: displayPath(path, ctx.workspace),
      lines: shown.split("\n"),
      truncated,
    };
  });
}
