import type { Database } from "bun:sqlite";
import { chmodSync } from "node:fs";
import { describeError, errorCode, Failure } from "./failure.ts";
import { fileFacts } from "./files.ts";
import { createFile, moveFile, removeFile } from "./writes.ts";

export type { Database };

/** A value that can be bound to a `?`. */
export type SqlValue = string | number | null;

const BUSY_WAIT_MS = 60_000;
/** "PRSS", in the header of every database that `withRebuildable` makes. */
const APPLICATION_ID = 0x50525353;
const SIDE_FILES = ["-journal", "-wal", "-shm"];

function connect(path: string): Database {
  const sqlite = require("bun:sqlite") as typeof import("bun:sqlite");
  const database = new sqlite.Database(path, { readwrite: true });
  database.run(`PRAGMA busy_timeout = ${BUSY_WAIT_MS}`);
  return database;
}

export function openInMemory(): Database {
  return connect(":memory:");
}

/** Opens or creates a database for its owner alone. It waits for other writers. The caller closes it. */
export function openDatabase(path: string): Database {
  const facts = fileFacts(path);
  // SQLite would create the file readable by all. Its journals take the mode of the file.
  if (!facts) createFile(path, "", { private: true, disposable: true });
  else if (facts.isFile() && (facts.mode & 0o077) !== 0 && process.platform !== "win32") {
    try {
      chmodSync(path, facts.mode & 0o700);
    } catch {
      // On a read-only disk it can still be read.
    }
  }
  return connect(path);
}

/** All of `work` or none of it, with no other writer in between. */
export function inTransaction<T>(database: Database, work: () => T): T {
  return database.transaction(work).immediate();
}

/** A database that holds nothing that cannot be made again. */
export interface Rebuildable {
  path: string;
  schema: string;
  /** With the schema, names the format: a file made under any other is thrown away. */
  version: string;
  /** Throw the file away even if it looks sound. */
  fromScratch?: boolean;
  /** Where there is no file yet, work in memory and make none. */
  leavesNoTrace?: boolean;
}

/** What is needed of a `Context`. */
interface Caller {
  /** Runs `work` on `subject` alone across processes. */
  locked(subject: string, work: () => void): void;
  warn(message: string): void;
}

/** The file is another program's, or no database at all. */
class ForeignFile extends Error {}
class Outdated extends Error {}

function prepare(database: Database, { schema, version }: Rebuildable): void {
  const stamp = Bun.hash.crc32(schema + version) >>> 1 || 1;
  const pragma = (name: string): unknown => database.query(`PRAGMA ${name}`).values()[0]?.[0];
  database.run("PRAGMA synchronous = OFF");
  if (pragma("user_version") === stamp) return;
  inTransaction(database, () => {
    if (pragma("user_version") === stamp) return;
    if (pragma("application_id") === APPLICATION_ID) reject();
    if (database.query("SELECT 1 FROM sqlite_master").get()) throw new ForeignFile("another program made it");
    database.run(`${schema}; PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${stamp}`);
  });
}

function use<T>(database: Database, spec: Rebuildable, work: (database: Database) => T): T {
  try {
    prepare(database, spec);
    return work(database);
  } finally {
    database.close();
  }
}

function reject(): never {
  throw new Outdated("it is out of date");
}

/** Undefined for an error that is not the database's. */
function diagnose(error: unknown): "foreign" | "spoilt" | "unavailable" | undefined {
  const code = errorCode(error) ?? "";
  if (error instanceof ForeignFile || code === "SQLITE_NOTADB") return "foreign";
  if (error instanceof Outdated) return "spoilt";
  if (!(error instanceof Error) || error.name !== "SQLiteError") return undefined;
  return /^SQLITE_(?:READONLY|CANTOPEN|FULL|IOERR|PERM|BUSY)/.test(code) ? "unavailable" : "spoilt";
}

/** A transaction that only saves later work, so a full or read-only disk is no failure. */
export function writeIfPossible(database: Database, work: () => void): void {
  try {
    inTransaction(database, work);
  } catch (error) {
    if (diagnose(error) !== "unavailable") throw error;
  }
}

/** Several processes may find the same bad file: only the first still sees it there. */
function discard(path: string, inode: number | undefined, keepCopy: boolean, caller: Caller): void {
  caller.locked(path, () => {
    if (inode === undefined || fileFacts(path)?.ino !== inode) return;
    for (const suffix of SIDE_FILES) removeFile(path + suffix);
    if (keepCopy) moveFile(path, `${path}.old`);
    else removeFile(path);
  });
}

/**
 * Runs `work` on the database, and again on an empty one if that proves damaged, foreign or of another version.
 * Where the file cannot be written, a database in memory stands in. So `work` must be safe to repeat.
 */
export function withRebuildable<T>(spec: Rebuildable, caller: Caller, work: (database: Database) => T): T {
  if (spec.leavesNoTrace && !fileFacts(spec.path)) return use(openInMemory(), spec, work);
  let cause: unknown;
  for (let attempt = 0; attempt < 2; attempt++) {
    const inode = fileFacts(spec.path)?.ino;
    let database: Database | undefined;
    try {
      database = openDatabase(spec.path);
      return use(database, spec, spec.fromScratch && attempt === 0 && inode !== undefined ? reject : work);
    } catch (error) {
      cause = error;
      const state = diagnose(error) ?? (!database && error instanceof Failure ? "unavailable" : undefined);
      if (!state) throw error;
      if (state === "unavailable") break;
      try {
        discard(spec.path, inode, state === "foreign", caller);
      } catch (refusal) {
        cause = refusal;
        break;
      }
    }
  }
  const reason = cause instanceof Failure ? cause.message : describeError(cause);
  caller.warn(`${spec.path} cannot be kept up to date (${reason}), so each use is slower. Check its disk and folder.`);
  return use(openInMemory(), spec, work);
}
