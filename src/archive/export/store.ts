import type { Context } from "../../core/context.ts";
import { readText } from "../../core/text-files.ts";
import { UNATTENDED_SOURCES } from "../../services/transcripts/settings.ts";
import { warnOnFailure } from "../../system/failure.ts";
import { fromInert } from "../../text/obsidian.ts";
import { headFields, isOurs } from "./note-head.ts";
import { hermesTurns, quotedTurns } from "./turns.ts";
import { MAX_NOTE_BYTES, type Vault, vaultPath } from "./vault.ts";

/** Something that the person typed. */
export interface PersonTurn {
  /** As typed, apart from masking: pass it through `inertLine` before it goes into a note. */
  text: string;
  /** `YYYY-MM-DD` of the turn, else of its conversation, else "". */
  date: string;
  /** For `wikilink`: the note and the turn's heading. */
  target: string;
  /** The note's path from the top of the vault. */
  note: string;
  session: string;
  /** The folder in which the conversation ran, or "". */
  folder: string;
}

/** Undefined, after a warning, when it cannot be read. */
export function readNote(path: string, ctx: Context): string | undefined {
  return warnOnFailure(ctx, () => readText(path, MAX_NOTE_BYTES));
}

/** The person's turns in one daily note, of ours or of Hermes's exporter. Any other note has none. */
export function personTurnsIn(path: string, vault: Vault, ctx: Context): PersonTurn[] {
  const text = readNote(path, ctx) ?? "";
  const fields = headFields(text);
  const { session_id: session, source = "", created_at: created = "", cwd = "" } = fields;
  if (!session || UNATTENDED_SOURCES.includes(source.toLowerCase())) return [];
  const note = vaultPath(vault, path);
  return [...(isOurs(fields) ? [] : hermesTurns(text)), ...quotedTurns(text, "User")]
    .filter((turn) => turn.role === "User" && turn.text !== "")
    .map((turn) => ({
      text: turn.text,
      date: /^\d{4}-\d\d-\d\d/.exec(turn.time ?? created)?.[0] ?? "",
      // Obsidian matches a heading with its colons as spaces.
      target: `${note.slice(0, -3)}#${turn.heading.replaceAll(":", " ")}`,
      note,
      session,
      folder: fromInert(cwd),
    }));
}
