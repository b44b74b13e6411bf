import type { Context } from "../../core/context.ts";
import { withBlock } from "./blocks.ts";
import { editNote } from "./vault.ts";

export function warnOfMovedLines(path: string, ctx: Context): void {
  ctx.warn(`${path}: lines that the generated block no longer holds were moved to the end of the note.`);
}

/** Puts `content` in a note's managed block. A new note starts with `heading`. False when nothing changed. */
export function writeBlock(path: string, heading: string, content: string, ctx: Context): boolean {
  let movedLines = false;
  const changed = editNote(path, (note) => {
    const update = withBlock(note || `# ${heading}\n`, content, path, (text) => ctx.redact(text));
    movedLines = update.movedLines;
    return update.text;
  });
  if (movedLines) warnOfMovedLines(path, ctx);
  return changed;
}
