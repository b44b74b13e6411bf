import type { Context } from "../../core/context.ts";
import { setManagedBlock } from "../../text/managed-block.ts";
import { BLOCK, blockStart } from "./turns.ts";
import { editNote } from "./vault.ts";

export interface BlockUpdate {
  text: string;
  /** Lines of the old block were moved below the new one. */
  movedLines: boolean;
}

export function blockLines(note: string): string[] {
  const start = blockStart(`\n${note}`);
  const end = note.indexOf(`\n<!-- ${BLOCK}:end `, start);
  return end < 0 ? [] : note.slice(start, end).split("\n").slice(1);
}

/** The old lines that the new ones lack, each run under the heading that it stood beneath. */
function missingLines(old: readonly string[], fresh: readonly string[]): string[] {
  const spare = new Map<string, number>();
  for (const line of fresh) spare.set(line.trimEnd(), (spare.get(line.trimEnd()) ?? 0) + 1);
  const missing: string[] = [];
  let heading = "";
  let isInRun = false;
  for (const line of old) {
    const count = spare.get(line.trimEnd()) ?? 0;
    if (line.trim() === "") {
      if (isInRun) missing.push("");
    } else if (count > 0) {
      spare.set(line.trimEnd(), count - 1);
      if (line.startsWith("### ")) heading = line.slice(4);
      isInRun = false;
    } else {
      if (!isInRun) missing.push("", heading ? `_Kept from under ${heading}:_` : "_Kept from the block above:_", "");
      missing.push(line);
      isInRun = true;
    }
  }
  return missing;
}

/**
 * Rewrites a note's managed block. When a person wrote inside it, or with `keepOld`, the lines that would vanish
 * move to the end of the note.
 */
export function withBlock(
  note: string,
  content: string,
  path: string,
  mask: (text: string) => string,
  keepOld: boolean = false,
): BlockUpdate {
  const { bytes, replacedHandEdit } = setManagedBlock(Buffer.from(note), content, BLOCK, path);
  const text = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString();
  const kept = replacedHandEdit || keepOld ? missingLines(blockLines(note), content.split("\n")) : [];
  if (kept.length === 0) return { text, movedLines: false };
  return { text: `${text.trimEnd()}\n${mask(kept.join("\n")).trimEnd()}\n`, movedLines: true };
}

/** Like `editNote`, and warns when `edit` moved lines out of the block. */
export function editBlock(path: string, edit: (note: string) => BlockUpdate, ctx: Context): boolean {
  let last: BlockUpdate | undefined;
  const changed = editNote(path, (note) => {
    last = edit(note);
    return last.text;
  });
  if (last?.movedLines)
    ctx.warn(`${path}: lines that the generated block no longer holds were moved to the end of the note.`);
  return changed;
}

/** Puts `content` in a note's managed block. A new note starts with `heading`. False when nothing changed. */
export function writeBlock(path: string, heading: string, content: string, ctx: Context): boolean {
  return editBlock(path, (note) => withBlock(note || `# ${heading}\n`, content, path, (text) => ctx.redact(text)), ctx);
}
