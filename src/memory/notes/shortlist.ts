// All projects share one folder of notes. Where it is crowded, a hook looks only at its own project's files and at the
// folders themselves, which tell of any file that was added, replaced or deleted.
import { join } from "node:path";
import { catchFailure } from "../../system/failure.ts";
import { fileFacts, listFolder } from "../../system/files.ts";
import { type BriefFacts, visitFacts } from "../../system/folder-facts.ts";

/** From this many notes, looking at each costs more than a hook should pay. */
export const CROWDED = 300;
export const STAMP_FIELDS = 4;
/** No name holds two slashes in a row, and SQLite would end a text at a NUL. */
export const SEPARATOR = "//";

/** Files as the index stores them: the names in one text, and the bytes of each file's two times, size and inode. */
export interface Listing {
  names: string;
  stamps: Uint8Array;
}

/** A crowded folder's time of change, or the names in a small one, where the index's own journal comes and goes. */
export type FolderMark = number | string;

/** One project's files, and as JSON the mark of each folder by its way from the top. */
export interface Shortlist extends Listing {
  marks: string;
}

export function isNoteName(name: string): boolean {
  return name.endsWith(".md") || /\.(?:md|markdown)$/i.test(name);
}

export function putStamp(stamps: Float64Array, index: number, facts: BriefFacts): void {
  const at = index * STAMP_FIELDS;
  stamps[at] = facts.mtimeMs;
  stamps[at + 1] = facts.ctimeMs;
  stamps[at + 2] = facts.size;
  stamps[at + 3] = facts.ino;
}

export function markOf(path: string, isCrowded: boolean): FolderMark {
  if (isCrowded) return fileFacts(path)?.ctimeMs ?? 0;
  const entries = catchFailure(() => listFolder(path)) ?? [];
  return entries.flatMap((entry) => (entry.isFile() && !isNoteName(entry.name) ? [] : entry.name)).join(SEPARATOR);
}

export function stillHolds({ marks, names, stamps }: Shortlist, root: string): boolean {
  const isSame = ([way, mark]: [string, FolderMark]): boolean =>
    markOf(join(root, way), typeof mark === "number") === mark;
  if (!(JSON.parse(marks) as [string, FolderMark][]).every(isSame)) return false;
  const files = names === "" ? [] : names.split(SEPARATOR);
  const now = new Float64Array(files.length * STAMP_FIELDS);
  let seen = 0;
  visitFacts(root, files, (_, facts) => putStamp(now, seen++, facts));
  return Buffer.from(now.buffer).equals(stamps);
}
