import { type Database, inTransaction, openDatabase } from "../../system/database.ts";
import { errorCode, Failure } from "../../system/failure.ts";

/** "KRYX", in the header of every board. */
const APPLICATION_ID = 0x4b525958;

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

/** Words a database error for a person. Any other error comes back as it is. */
export function boardFailure(path: string, error: unknown): unknown {
  if (!(error instanceof Error) || error.name !== "SQLiteError") return error;
  const code = errorCode(error) ?? "";
  if (code.startsWith("SQLITE_BUSY"))
    return new Failure(`another program holds the board ${path}`, { hint: "Close it and try again." });
  if (/^SQLITE_(?:READONLY|CANTOPEN|FULL|IOERR|PERM)/.test(code))
    return new Failure(`cannot use the board ${path}: ${error.message}`, { hint: "Check its disk and folder." });
  return new Failure(`the board ${path} is damaged: ${error.message}`, {
    hint: "It was left as it is. Restore a backup, try `sqlite3 FILE .recover`, or move it away to start an empty one.",
  });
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

/** Decisions cannot be made again, so a file that is not a sound board is reported and never replaced. */
export function openBoardFile(path: string, steps: readonly string[] = MIGRATIONS): Database {
  let database: Database | undefined;
  try {
    database = openDatabase(path);
    migrate(database, path, steps);
    return database;
  } catch (error) {
    database?.close();
    throw boardFailure(path, error);
  }
}
