import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { isProjectFile } from "../../core/workspace.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { fileFacts, realPath } from "../../system/files.ts";
import { type BriefFacts, isFile, isSettled, visitFacts } from "../../system/folder-facts.ts";
import { foldersUnder } from "../../system/walk.ts";
import type { NoteFolder } from "./folders.ts";
import {
  CROWDED,
  type FolderMark,
  isNoteName,
  isSkipped,
  type Listing,
  markOf,
  putStamp,
  SEPARATOR,
  type Shortlist,
  STAMP_FIELDS,
} from "./shortlist.ts";

const MAX_DEPTH = 16;
const MAX_NOTES = 200_000;

export interface Changes {
  /** The places in `names` of the files that were added, edited or replaced. */
  fresh: number[];
  /** The names of those that were edited, replaced or deleted. */
  outdated: string[];
}

/** The note files of a folder as they are now. */
export class Scan {
  /** Relative, with forward slashes. */
  readonly names: string[] = [];
  private stamps = new Float64Array(0);
  /** Each folder by its way from the top, and whether it is crowded. */
  private readonly ways = new Map<string, boolean>();
  private readonly startedAt = Date.now();
  private readonly folder: NoteFolder;

  constructor(folder: NoteFolder, ctx: Context) {
    this.folder = folder;
    const { bound } = folder;
    const found = foldersUnder(folder.path, {
      maxDepth: MAX_DEPTH,
      skips: ({ name }) => isSkipped(name),
      follows: (link) => bound === undefined || isProjectFile(realPath(link), bound),
      overLimit: (_, path) => ctx.warn(`${path} is left out: it is over ${MAX_DEPTH} folders deep. Move its notes up.`),
      unreadable: (error) => ctx.warn(`some notes are left out: ${describeError(error)}`),
    });
    for (const { path, way, files } of found) {
      const names: string[] = [];
      for (const { name } of files) if (isNoteName(name)) names.push(name);
      this.ways.set(way, names.length >= CROWDED);
      this.makeRoom(names.length);
      visitFacts(path, names, (name, facts) => isFile(facts) && this.take(way + name, facts));
    }
  }

  changesSince(earlier: Listing | undefined): Changes {
    const hasSameNames = earlier?.names === this.names.join(SEPARATOR);
    const oldNames = hasSameNames || !earlier?.names ? [] : earlier.names.split(SEPARATOR);
    const unmatched = new Map(oldNames.map((name, index) => [name, index]));
    const oldStamps = new Float64Array(earlier?.stamps.buffer ?? new ArrayBuffer(0));
    const changes: Changes = { fresh: [], outdated: [] };
    this.names.forEach((name, index) => {
      const oldIndex = hasSameNames ? index : unmatched.get(name);
      if (!hasSameNames) unmatched.delete(name);
      if (oldIndex !== undefined && this.hasStamp(index, oldStamps, oldIndex)) return;
      changes.fresh.push(index);
      if (oldIndex !== undefined) changes.outdated.push(name);
    });
    for (const name of unmatched.keys()) changes.outdated.push(name);
    return changes;
  }

  /** A file that changed too recently to trust its times is given a stamp that nothing matches, so it is read again. */
  listing({ fresh }: Changes): Listing {
    const stamps = this.stamps.slice(0, this.names.length * STAMP_FIELDS);
    for (const index of fresh) if (!this.isSettled(index)) stamps[index * STAMP_FIELDS] = Number.NaN;
    return { names: this.names.join(SEPARATOR), stamps: new Uint8Array(stamps.buffer) };
  }

  /** Of the files that are `own`. Undefined while one of them, or a folder, has changed too recently to tell more changes. */
  shortlist(own: ReadonlySet<string>): Shortlist | undefined {
    const marks: [string, FolderMark][] = [];
    for (const [way, isCrowded] of this.ways) {
      const path = join(this.folder.path, way);
      const mark = markOf(path, isCrowded);
      if (typeof mark === "number" ? !this.isPast(mark) : !this.sawAll(mark, way)) return undefined;
      marks.push([way, mark]);
    }
    const places = this.names.flatMap((name, index) => (own.has(name) ? index : []));
    if (!places.every((index) => this.isSettled(index))) return undefined;
    const stamps = new Float64Array(places.length * STAMP_FIELDS);
    places.forEach((index, at) => {
      stamps.set(this.stamps.subarray(index * STAMP_FIELDS, (index + 1) * STAMP_FIELDS), at * STAMP_FIELDS);
    });
    const names = places.map((index) => this.names[index]).join(SEPARATOR);
    return { marks: JSON.stringify(marks), names, stamps: new Uint8Array(stamps.buffer) };
  }

  /** False when something has come into a small folder since it was scanned. */
  private sawAll(listed: string, way: string): boolean {
    const isOld = (name: string): boolean => this.isPast(fileFacts(join(this.folder.path, way, name))?.ctimeMs ?? 0);
    return listed === "" || listed.split(SEPARATOR).every((name) => isSkipped(name) || isOld(name));
  }

  private hasStamp(index: number, others: Float64Array, otherIndex: number): boolean {
    for (let field = 0; field < STAMP_FIELDS; field++) {
      if (this.stamps[index * STAMP_FIELDS + field] !== others[otherIndex * STAMP_FIELDS + field]) return false;
    }
    return true;
  }

  /** False for a file so new that another edit, within the same tick of the disk's clock, would leave its stamp as it is. */
  private isSettled(index: number): boolean {
    const modified = this.stamps[index * STAMP_FIELDS] as number;
    const changed = this.stamps[index * STAMP_FIELDS + 1] as number;
    return isSettled(modified, this.startedAt) && isSettled(changed, this.startedAt);
  }

  private isPast(time: number): boolean {
    return time < this.startedAt && isSettled(time, this.startedAt);
  }

  private makeRoom(moreFiles: number): void {
    const needed = (this.names.length + moreFiles) * STAMP_FIELDS;
    if (needed <= this.stamps.length) return;
    const larger = new Float64Array(Math.max(needed, this.stamps.length * 2));
    larger.set(this.stamps);
    this.stamps = larger;
  }

  private take(name: string, facts: BriefFacts): void {
    if (this.names.push(name) > MAX_NOTES) {
      throw new Failure(`${this.folder.path} holds over ${MAX_NOTES} notes`, { hint: "Check `memory.vault_path`." });
    }
    putStamp(this.stamps, this.names.length - 1, facts);
  }
}
