// All projects share one folder of notes. Where it is crowded, a hook looks only at its own project's files and at the
// folders themselves, which tell of any file that was added, replaced or deleted.
import { join } from "node:path";
import { catchFailure } from "../../system/failure.ts";
import { fileFacts, isFolder, listFolder, listNames } from "../../system/files.ts";
import { type BriefFacts, isSettled, visitFacts } from "../../system/folder-facts.ts";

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

export function isSkipped(name: string): boolean {
  return name[0] === "." || name === "node_modules";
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

export function hasSameStamps({ names, stamps }: Listing, root: string): boolean {
  const files = names === "" ? [] : names.split(SEPARATOR);
  const now = new Float64Array(files.length * STAMP_FIELDS);
  let seen = 0;
  visitFacts(root, files, (_, facts) => putStamp(now, seen++, facts));
  return Buffer.from(now.buffer).equals(stamps);
}

/** Whether each note and subfolder at `way` is among the `known`, which have their ways in front. */
function holdsOnly(known: ReadonlySet<string>, root: string, way: string): boolean {
  const isHarmless = (name: string): boolean =>
    known.has(way + name) ||
    known.has(`${way}${name}/`) ||
    isSkipped(name) ||
    !(isNoteName(name) || isFolder(join(root, way, name)));
  return catchFailure(() => listNames(join(root, way)).every(isHarmless)) ?? false;
}

/**
 * The marks to keep from now on, or undefined when the folder has to be scanned. A folder that has changed needs no scan
 * if all that is new in it is `indexed` already: had any of that been this project's, its shortlist would be gone.
 */
export function checkedMarks(shortlist: Shortlist, root: string, indexed: () => string): string | undefined {
  const marks = new Map<string, FolderMark>(JSON.parse(shortlist.marks));
  const startedAt = Date.now();
  let known: Set<string> | undefined;
  for (const [way, earlier] of marks) {
    const mark = markOf(join(root, way), typeof earlier === "number");
    if (mark === earlier) continue;
    known ??= new Set(
      indexed()
        .split(SEPARATOR)
        .concat([...marks.keys()]),
    );
    if (!holdsOnly(known, root, way)) return undefined;
    if (typeof mark === "string" || isSettled(mark, startedAt)) marks.set(way, mark);
  }
  return JSON.stringify([...marks]);
}
