import { queryForeign } from "../../../system/foreign-database.ts";
import type { Extent } from "../transcript.ts";

/** The assumed size of a row, to turn a limit in bytes into a number of rows. */
const ROW_BYTES = 2048;

/** The `LIMIT` and `OFFSET` of an extent among one conversation's rows in `table`. */
export function rowWindow(path: string, table: "part" | "messages", session: string, extent: Extent): [number, number] {
  if (extent.tail === undefined) return [extent.head === undefined ? -1 : Math.ceil(extent.head / ROW_BYTES), 0];
  const [counted] = queryForeign(path, `SELECT count(*) AS total FROM ${table} WHERE session_id = ?`, session);
  return [-1, Math.max(0, Number(counted?.total) - Math.ceil(extent.tail / ROW_BYTES))];
}
