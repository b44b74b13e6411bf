import { copyFileSync, mkdtempSync, rmSync } from "node:fs";
import { join } from "node:path";
import { systemFailure } from "./failure.ts";
import { exists, fileFacts, realPath } from "./files.ts";
import { readStart } from "./lines.ts";

export type Row = Record<string, unknown>;

const BUSY_TIMEOUT_MS = 250;
/** The header byte that is 2 in WAL mode. */
const JOURNAL_MODE_OFFSET = 18;

/**
 * Streams a query on another program's SQLite database, and creates or changes none of its files.
 * Read-only mode alone is not enough: in WAL mode it still creates `-wal` and `-shm`, and writes to the latter.
 */
export function* queryForeign(path: string, sql: string, ...values: (string | number)[]): Generator<Row> {
  const { Database, constants } = require("bun:sqlite") as typeof import("bun:sqlite");
  let database: InstanceType<typeof Database> | undefined;
  let statement: import("bun:sqlite").Statement<Row> | undefined;
  let scratch: string | undefined;
  try {
    let file = realPath(path);
    let options = "";
    if (readStart(file, JOURNAL_MODE_OFFSET + 1)[JOURNAL_MODE_OFFSET] === 2) {
      const logBytes = fileFacts(`${file}-wal`)?.size;
      if (logBytes !== undefined && exists(`${file}-shm`)) options = "?readonly_shm=1";
      else if (!logBytes) options = "?immutable=1";
      else {
        // A log without its index, as in a restored backup. SQLite must build one, so it gets a copy.
        scratch = mkdtempSync(join((require("node:os") as typeof import("node:os")).tmpdir(), "perseus-"));
        for (const suffix of ["", "-wal"]) copyFileSync(file + suffix, join(scratch, `copy${suffix}`));
        file = join(scratch, "copy");
      }
    }
    const flags = constants.SQLITE_OPEN_READONLY | constants.SQLITE_OPEN_URI;
    database = new Database(Bun.pathToFileURL(file).href + options, flags);
    database.run(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    statement = database.prepare<Row, (string | number)[]>(sql);
    yield* statement.iterate(...values);
  } catch (error) {
    throw systemFailure("read", path, error);
  } finally {
    statement?.finalize();
    database?.close();
    if (scratch) rmSync(scratch, { recursive: true, force: true });
  }
}
