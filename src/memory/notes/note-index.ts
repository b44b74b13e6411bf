import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { redactionSettings } from "../../core/secrets.ts";
import { withProgress } from "../../core/terminal.ts";
import { VERSION } from "../../core/version.ts";
import { TEXT_INDEX_SCHEMA, TextIndex } from "../../search/text-index.ts";
import {
  type Database,
  inTransaction,
  type SqlValue,
  withRebuildable,
  writeIfPossible,
} from "../../system/database.ts";
import { exists } from "../../system/files.ts";
import type { NoteFolder } from "./folders.ts";
import { citationsOf, commandsOf, readNote } from "./indexed-note.ts";
import { type Changes, Scan } from "./scan.ts";
import { VAULT } from "./settings.ts";
import { CROWDED, checkedMarks, hasSameStamps, type Listing, type Shortlist } from "./shortlist.ts";

const SCHEMA = `${TEXT_INDEX_SCHEMA};
  CREATE TABLE folders (id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, names TEXT, stamps BLOB);
  CREATE TABLE notes (
    document INTEGER PRIMARY KEY, folder INTEGER, name TEXT, id TEXT COLLATE NOCASE, owner TEXT,
    title TEXT, type TEXT COLLATE NOCASE, scope TEXT COLLATE NOCASE, summary TEXT, tags TEXT, updated REAL, problem TEXT,
    citations TEXT, commands TEXT);
  CREATE INDEX owned ON notes (owner, folder, type, id);
  CREATE INDEX citing ON notes (owner, folder) WHERE citations IS NOT NULL OR commands IS NOT NULL;
  CREATE TABLE shortlists (folder INTEGER, owners TEXT, marks TEXT, names TEXT, stamps BLOB, PRIMARY KEY (folder, owners));
  CREATE INDEX problems ON notes (folder) WHERE problem IS NOT NULL;
  CREATE TABLE replacements (document INTEGER, replaced TEXT COLLATE NOCASE, PRIMARY KEY (document, replaced))`;

/** A folder as the index knows it and as it is now. */
interface Comparison {
  id: number | undefined;
  scan: Scan;
  changes: Changes;
}

/** By its deadline, the folders whose files a hook has looked at. It reads the notes several times, and edits none. */
const seenByHook = new WeakMap<object, Set<string>>();

function keyOf(folder: NoteFolder, name: string): string {
  return `${name}\n${folder.path}`;
}

/** Keeps the tables in step with the files. */
export class NoteIndex {
  readonly database: Database;
  readonly texts: TextIndex;
  private readonly ctx: Context;

  constructor(database: Database, ctx: Context) {
    this.database = database;
    this.texts = new TextIndex(database);
    this.ctx = ctx;
  }

  /** Gives the folder's id. When nothing changed, this costs one `stat` for each file, or in a hook each of the `owners`' files. */
  refresh(folder: NoteFolder, owners: readonly string[]): number {
    const { checkDeadline } = this.ctx.host;
    const seen = checkDeadline && seenByHook.getOrInsert(checkDeadline, new Set());
    const unchanged = seen && this.unchangedFor(owners, folder, seen);
    if (unchanged !== undefined) return unchanged;
    const before = this.othersWrites();
    const first = this.compare(folder);
    const { fresh, outdated } = first.changes;
    // After another process's write, the older scan could undo a newer one.
    const current = (): Comparison => (this.othersWrites() === before ? first : this.compare(folder));
    const id =
      (fresh.length + outdated.length === 0 ? first.id : undefined) ??
      inTransaction(this.database, () => this.update(folder, current()));
    if (seen && first.scan.names.length >= CROWDED) this.keepShortlist(id, first.scan, owners, before);
    return id;
  }

  /** The folder's id, if its shortlist shows that the index has all the notes of these `owners` as they are. */
  private unchangedFor(owners: readonly string[], folder: NoteFolder, seen: Set<string>): number | undefined {
    const { database } = this;
    const sql = `SELECT id, marks, shortlists.names, shortlists.stamps FROM folders JOIN shortlists ON folder = id
      WHERE path = ? AND owners = ?`;
    const kept = database.query<Shortlist & { id: number }, string[]>(sql).get(folder.path, owners.join());
    const key = keyOf(folder, owners.join());
    if (!kept || !(seen.has(key) || hasSameStamps(kept, folder.path))) return undefined;
    seen.add(key);
    // Through the shortlist, so that there are no names if another process has dropped it meanwhile.
    const listed = "SELECT folders.names FROM folders JOIN shortlists ON folder = id WHERE id = ? AND owners = ?";
    const indexed = (): string => database.query<Listing, SqlValue[]>(listed).get(kept.id, owners.join())?.names ?? "";
    const marks = checkedMarks(kept, folder.path, indexed);
    if (marks === undefined) return undefined;
    if (marks !== kept.marks) {
      const renew = "UPDATE shortlists SET marks = ? WHERE folder = ? AND owners = ? AND marks = ?";
      writeIfPossible(database, () => database.run(renew, [marks, kept.id, owners.join(), kept.marks]));
    }
    return kept.id;
  }

  private keepShortlist(id: number, scan: Scan, owners: readonly string[], writesBefore: unknown): void {
    const { database } = this;
    writeIfPossible(database, () => {
      if (this.othersWrites() !== writesBefore) return;
      const sql = "SELECT name FROM notes WHERE folder = ? AND owner IN (SELECT value FROM json_each(?))";
      const list = scan.shortlist(new Set(database.query(sql).values(id, JSON.stringify(owners)).flat() as string[]));
      const values = list && [id, owners.join(), list.marks, list.names, list.stamps];
      if (values) database.run("INSERT OR REPLACE INTO shortlists VALUES (?, ?, ?, ?, ?)", values);
    });
  }

  private othersWrites(): unknown {
    return this.database.query("PRAGMA data_version").values()[0]?.[0];
  }

  private compare(folder: NoteFolder): Comparison {
    const sql = "SELECT id, names, stamps FROM folders WHERE path = ?";
    const known = this.database.query<Listing & { id: number }, [string]>(sql).get(folder.path) ?? undefined;
    const scan = new Scan(folder, this.ctx);
    return { id: known?.id, scan, changes: scan.changesSince(known) };
  }

  private update(folder: NoteFolder, { id: knownId, scan, changes }: Comparison): number {
    const { database } = this;
    const { fresh, outdated } = changes;
    this.dropVanishedFolders(folder);
    const id = knownId ?? Number(database.run("INSERT INTO folders (path) VALUES (?)", [folder.path]).lastInsertRowid);
    for (const name of outdated) {
      const document = this.texts.idOf(keyOf(folder, name));
      if (document !== undefined) this.remove(document);
    }
    const owners = new Set<string>();
    for (const at of withProgress(fresh, "Indexing notes", this.ctx.host))
      owners.add(this.add(id, folder, scan.names[at] as string));
    // A shortlist notices by itself that one of its files has gone, but not that it lacks one.
    const lacking = "DELETE FROM shortlists WHERE folder = ? AND instr(',' || owners || ',', ?)";
    for (const owner of owners) database.query(lacking).run(id, `,${owner},`);
    const { names, stamps } = scan.listing(changes);
    database.run("UPDATE folders SET names = ?, stamps = ? WHERE id = ?", [names, stamps, id]);
    return id;
  }

  /** Gives the note's owner. */
  private add(folderId: number, folder: NoteFolder, name: string): string {
    const note = readNote(folder.path, name, this.ctx);
    const { id, title, type, scope, summary, updated, body } = note;
    const tags = note.tags.join(", ");
    const keywords = `${summary}\n${tags}`;
    const document = this.texts.add({ key: keyOf(folder, name), title, keywords, body });
    const owner = folder.shared ? "" : note.owner;
    const citations = folder.shared || note.owner !== "" ? citationsOf(note) : null;
    const problem = note.problem === undefined ? null : this.ctx.redact(note.problem);
    this.database
      .query("INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")
      .run(
        document,
        folderId,
        name,
        id,
        owner,
        title,
        type,
        scope,
        summary,
        tags,
        updated,
        problem,
        citations,
        commandsOf(note),
      );
    for (const replaced of note.supersedes) {
      this.database.query("INSERT OR IGNORE INTO replacements VALUES (?, ?)").run(document, replaced);
    }
    return owner;
  }

  private remove(document: number): void {
    this.texts.remove(document);
    this.database.query("DELETE FROM notes WHERE document = ?").run(document);
    this.database.query("DELETE FROM replacements WHERE document = ?").run(document);
  }

  /** Deleted worktrees would otherwise stay in the index for good. */
  private dropVanishedFolders(current: NoteFolder): void {
    for (const [id, path] of this.database.query("SELECT id, path FROM folders").values() as [number, string][]) {
      if (path === current.path || exists(path)) continue;
      const documents = this.database.query("SELECT document FROM notes WHERE folder = ?").values(id);
      for (const [document] of documents) this.remove(document as number);
      this.database.run("DELETE FROM shortlists WHERE folder = ?", [id]);
      this.database.run("DELETE FROM folders WHERE id = ?", [id]);
    }
  }
}

export function indexPath(ctx: Context): string {
  return ctx.setting(VAULT.indexPath) ?? join(ctx.setting(CORE.memoryStore), "vault.index");
}

/** `work` may run twice, so it only reads. With `fromScratch` the old index is thrown away first. */
export function withNoteIndex<T>(ctx: Context, fromScratch: boolean, work: (index: NoteIndex) => T): T {
  const version = JSON.stringify([VERSION, redactionSettings(ctx)]);
  const spec = { path: indexPath(ctx), schema: SCHEMA, version, fromScratch, leavesNoTrace: ctx.leavesNoTrace };
  return withRebuildable(spec, ctx, (database) => work(new NoteIndex(database, ctx)));
}
