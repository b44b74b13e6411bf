import type { Context } from "../../core/context.ts";
import { warnOnFailure } from "../../system/failure.ts";
import { readStart } from "../../system/lines.ts";
import { decodeText } from "../../text/decode.ts";
import { fromInert } from "../../text/obsidian.ts";
import { headFields, isOurs } from "./note-head.ts";
import { listNotes, type Vault } from "./vault.ts";

/** The second is read only when the frontmatter does not end within the first. */
const HEAD_BYTES = [2048, 256 * 1024];
const MAX_CONFLICTS_NAMED = 5;

export interface ExportedNote {
  path: string;
  /** `ASSISTANT:KEY`, as in the manifest. */
  transcript: string;
  assistant: string;
  /** For a note of Hermes's exporter, how the conversation was started. */
  source: string;
  title: string;
  folder: string;
  created: string;
}

function readHead(path: string): Record<string, string> {
  for (const length of HEAD_BYTES) {
    const bytes = readStart(path, length);
    // A character cut in half would make the rest look like another encoding.
    const whole = bytes.length < length || bytes.includes(0) ? bytes : bytes.subarray(0, bytes.lastIndexOf(10) + 1);
    const fields = headFields(decodeText(whole));
    if (fields.session_id || bytes.length < length) return fields;
  }
  return {};
}

export function warnOfConflicts(conflicts: readonly string[], ctx: Context): void {
  for (const copy of conflicts.slice(0, MAX_CONFLICTS_NAMED)) {
    ctx.warn(
      `${copy} is a sync-conflict copy, and is not read. Move what you wrote in it to the note, then delete it.`,
    );
  }
  if (conflicts.length > MAX_CONFLICTS_NAMED) {
    ctx.warn(`and ${conflicts.length - MAX_CONFLICTS_NAMED} more sync-conflict copies.`);
  }
}

/** Known by their frontmatter, so a renamed note or a lost manifest makes no second note. */
export function exportedNotes(vault: Vault, ctx: Context): ExportedNote[] {
  const { notes, conflicts } = listNotes(vault.daily);
  warnOfConflicts(conflicts, ctx);
  return notes.flatMap((path) => exportedNote(path, ctx) ?? []);
}

/** Undefined for a note that holds no conversation. */
export function exportedNote(path: string, ctx: Context): ExportedNote | undefined {
  const fields = warnOnFailure(ctx, () => readHead(path)) ?? {};
  const { session_id: id, source = "", title, cwd = "", created_at: created = "" } = fields;
  if (!id) return undefined;
  const assistant = isOurs(fields) ? source : "hermes";
  const transcript = fields.transcript ?? `${assistant}:${id}`;
  return { path, transcript, assistant, source, title: fromInert(title || id), folder: fromInert(cwd), created };
}
