import type { Context } from "../../core/context.ts";
import { isProjectFile } from "../../core/workspace.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { realPath } from "../../system/files.ts";
import { type BriefFacts, isFile, visitFacts } from "../../system/folder-facts.ts";
import { foldersUnder } from "../../system/walk.ts";
import type { NoteFolder } from "./folders.ts";

const MAX_DEPTH = 16;
const MAX_NOTES = 200_000;
const STAMP_FIELDS = 4;
/** No name holds two slashes in a row, and SQLite would end a text at a NUL. */
const SEPARATOR = "//";

/** A scan as the index stores it: the names in one text, and the bytes of each file's two times, size and inode. */
export interface Listing {
  names: string;
  stamps: Uint8Array;
}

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
  private readonly startedAt = Date.now();
  private readonly folder: NoteFolder;

  constructor(folder: NoteFolder, ctx: Context) {
    this.folder = folder;
    const { bound } = folder;
    const found = foldersUnder(folder.path, {
      maxDepth: MAX_DEPTH,
      skips: ({ name }) => name[0] === "." || name === "node_modules",
      follows: (link) => bound === undefined || isProjectFile(realPath(link), bound),
      overLimit: (_, path) => ctx.warn(`${path} is left out: it is over ${MAX_DEPTH} folders deep. Move its notes up.`),
      unreadable: (error) => ctx.warn(`some notes are left out: ${describeError(error)}`),
    });
    for (const { path, way, files } of found) {
      const names: string[] = [];
      for (const { name } of files) if (name.endsWith(".md") || /\.(?:md|markdown)$/i.test(name)) names.push(name);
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
    const tick = modified % 1000 === 0 ? 2050 : 25;
    return Math.abs(this.startedAt - modified) > tick && Math.abs(this.startedAt - changed) > tick;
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
    const at = (this.names.length - 1) * STAMP_FIELDS;
    this.stamps[at] = facts.mtimeMs;
    this.stamps[at + 1] = facts.ctimeMs;
    this.stamps[at + 2] = facts.size;
    this.stamps[at + 3] = facts.ino;
  }
}
