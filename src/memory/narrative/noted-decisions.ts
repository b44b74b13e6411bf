import type { Context } from "../../core/context.ts";
import { fileFacts } from "../../system/files.ts";
import { formatDay } from "../../text/time.ts";
import { titledText } from "../notes/format.ts";
import { readVault, type VaultView } from "../notes/view.ts";
import { decisionLine } from "./entries.ts";

const MAX_NOTED = 200;

/** The notes of type `decision` as entries, oldest first. They are never copied, so one that is superseded leaves. */
export function notedDecisions(ctx: Context): string[] {
  const read = (view: VaultView): string[] =>
    view
      .list({ type: "decision" }, MAX_NOTED)
      .filter(({ stale }) => !stale)
      .map((note) => {
        const text = titledText(note.title, view.body(note));
        return decisionLine(text, formatDay(note.updated || (fileFacts(note.path)?.mtimeMs ?? 0), ctx.zone));
      });
  return readVault(ctx, read)?.toReversed() ?? [];
}
