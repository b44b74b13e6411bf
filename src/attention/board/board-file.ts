import { type Database, inTransaction, openDatabase, openInMemory } from "../../system/database.ts";
import { errorCode, Failure } from "../../system/failure.ts";
import { fileFacts } from "../../system/files.ts";
import { createFile } from "../../system/writes.ts";

/** "KRYX", in the header of every board. */
const APPLICATION_ID = 0x4b525958;
/** SQLite takes a file with less than one page for a new database. */
const SMALLEST_PAGE_BYTES = 512;

/** Step N takes a board from version N to N + 1. Add steps; never change one. */
export const MIGRATIONS: readonly string[] = [
  `CREATE TABLE cards (
     seq INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, key TEXT NOT NULL UNIQUE, status TEXT NOT NULL,
     tenant TEXT NOT NULL, created_by TEXT NOT NULL, class TEXT NOT NULL, decided INTEGER,
     created_at INTEGER NOT NULL, started_at INTEGER, completed_at INTEGER, result TEXT,
     title TEXT NOT NULL, body TEXT NOT NULL);
   CREATE INDEX cards_by_status ON cards (status, seq, tenant);
   CREATE INDEX cards_by_scope ON cards (created_by, class, decided) WHERE decided IS NOT NULL;
   CREATE TABLE comments (
     seq INTEGER PRIMARY KEY, card TEXT NOT NULL, author TEXT NOT NULL, body TEXT NOT NULL,
     created_at INTEGER NOT NULL);
   CREATE INDEX comments_by_card ON comments (card);
   CREATE TABLE revision (number INTEGER NOT NULL);
   INSERT INTO revision VALUES (0)`,
];

function damaged(path: string, cause: string): Failure {
  return new Failure(`the board ${path} is damaged: ${cause}`, {
    hint: "It was left as it is. Restore a backup, try `sqlite3 FILE .recover`, or move it away to start an empty one.",
  });
}

/** Words a database error for a person. Any other error comes back as it is. */
export function boardFailure(path: string, error: unknown): unknown {
  if (!(error instanceof Error) || error.name !== "SQLiteError") return error;
  const code = errorCode(error) ?? "";
  if (code.startsWith("SQLITE_BUSY"))
    return new Failure(`another program holds the board ${path}`, { hint: "Close it and try again." });
  if (/^SQLITE_(?:READONLY|CANTOPEN|FULL|IOERR|PERM)/.test(code))
    return new Failure(`cannot use the board ${path}: ${error.message}`, { hint: "Check its disk and folder." });
  return damaged(path, error.message);
}

function migrate(database: Database, path: string, steps: readonly string[]): void {
  const pragma = (name: string): number => Number(database.query(`PRAGMA ${name}`).values()[0]?.[0]);
  if (pragma("user_version") === steps.length && pragma("application_id") === APPLICATION_ID) return;
  inTransaction(database, () => {
    const version = pragma("user_version");
    if (
      pragma("application_id") !== APPLICATION_ID &&
      (version !== 0 || database.query("SELECT 1 FROM sqlite_master").get())
    )
      throw new Failure(`${path} is another program's database`, { hint: "Move it away." });
    if (version > steps.length)
      throw new Failure(`the board ${path} is version ${version}, from a newer Perseus`, { hint: "Upgrade Perseus." });
    for (const step of steps.slice(version)) database.run(step);
    database.run(`PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${steps.length}`);
  });
}

/** A board appears whole or not at all, so an empty file can only be one that lost its cards. */
function createBoardFile(path: string, steps: readonly string[]): void {
  using database = openInMemory();
  migrate(database, path, steps);
  createFile(path, database.serialize(), { private: true });
}

/** Reads every page. */
function requireSound(database: Database, path: string): void {
  const verdict = String(database.query("PRAGMA integrity_check(1)").values()[0]?.[0]);
  if (verdict !== "ok") throw damaged(path, verdict.split("\n").at(-1) ?? "");
}

/** SQLite reports no error when a table or index has lost rows. Cards are never deleted, so a count shows the loss. */
function mayLackCards(database: Database): boolean {
  const sql = `SELECT (SELECT count(status) FROM cards INDEXED BY cards_by_status)
    = coalesce((SELECT max(seq) FROM cards), 0)`;
  return database.query(sql).values()[0]?.[0] !== 1;
}

/** A board holds people's decisions, which cannot be rebuilt, so a damaged file is reported and never replaced. */
export function openBoardFile(path: string, steps: readonly string[] = MIGRATIONS): Database {
  let database: Database | undefined;
  try {
    const size = fileFacts(path)?.size;
    if (size === undefined) createBoardFile(path, steps);
    else if (size < SMALLEST_PAGE_BYTES)
      throw damaged(path, size === 0 ? "the file is empty" : "the file is cut short");
    database = openDatabase(path);
    migrate(database, path, steps);
    if (mayLackCards(database)) requireSound(database, path);
    return database;
  } catch (error) {
    database?.close();
    throw boardFailure(path, error);
  }
}

/** Throws for damage anywhere in the file, even where no listing would meet it. */
export function checkBoardFile(path: string): void {
  using database = openBoardFile(path);
  try {
    requireSound(database, path);
  } catch (error) {
    throw boardFailure(path, error);
  }
}
