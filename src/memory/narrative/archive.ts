import type { Context } from "../../core/context.ts";
import { storedPath } from "../../core/gates.ts";
import { appendJsonLines, readJsonLines } from "../../core/json-lines.ts";
import type { NarrativeEntry } from "./editor.ts";

const FORMAT_VERSION = 1;
const MAX_READ_BYTES = 64 * 1024 * 1024;

/** Not named `*.md`, which the vault would take for a note. */
function archivePath(narrativePath: string, ctx: Context): string {
  return storedPath(narrativePath.replace(/\.md$/, ".archive.jsonl"), ctx);
}

export function addToArchive(narrativePath: string, entries: readonly NarrativeEntry[], ctx: Context): void {
  if (entries.length === 0) return;
  const records = entries.map(({ section, text }) => ({ version: FORMAT_VERSION, section, text: ctx.redact(text) }));
  appendJsonLines(archivePath(narrativePath, ctx), records);
}

/** Oldest first. A writer that was killed before it saved the narrative may have left an entry twice. */
export function readArchive(narrativePath: string, ctx: Context): NarrativeEntry[] {
  return readJsonLines(archivePath(narrativePath, ctx), MAX_READ_BYTES, ctx).flatMap(({ section, text }) =>
    typeof section === "string" && typeof text === "string" ? { section, text } : [],
  );
}
