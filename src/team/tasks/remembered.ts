// A crowded folder's tasks as they were last read, so that a listing opens only the files that have changed since.
import { join, sep } from "node:path";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { readRecords } from "../../core/records.ts";
import { redactionSettings } from "../../core/secrets.ts";
import { isText, StoredJson } from "../../core/stored-json.ts";
import { VERSION } from "../../core/version.ts";
import { workspaceHash } from "../../core/workspace.ts";
import { catchFailure } from "../../system/failure.ts";
import { isSettled, visitFacts } from "../../system/folder-facts.ts";
import type { TaskHead } from "./record.ts";

export interface TaskFile {
  name: string;
  isLink: boolean;
}

type Row = [
  name: string,
  stamp: number,
  id: string,
  title: string,
  status: string,
  scope: string,
  dependsOn: string[],
  claimedBy: string,
  opened: string,
  closed: string,
];

function isRow(row: unknown): boolean {
  if (!Array.isArray(row) || row.length !== 10 || !Array.isArray(row[6])) return false;
  return isText(row[2]) && isText(row[3]) && isText(row[4]) && isText(row[5]) && row[6].every(isText);
}

const HEADS = new StoredJson<{ masking: string; rows: Row[] }>({
  version: { schema: `2 ${VERSION}` },
  shape: { masking: isText, rows: (rows) => Array.isArray(rows) && rows.every(isRow) },
  maxBytes: 64 * 1024 * 1024,
});

/** Any edit moves a file's change time, and the rest tells apart files that were put in each other's place. */
function settledStamps(folder: string, files: readonly TaskFile[]): Map<string, number> {
  const now = Date.now();
  const stamps = new Map<string, number>();
  // A link is read each time, since where it leads must be checked.
  const names = files.filter(({ isLink }) => !isLink).map(({ name }) => name);
  const fields = new Float64Array(4);
  visitFacts(folder, names, (name, { mtimeMs, ctimeMs, size, ino }) => {
    if (!isSettled(ctimeMs, now) || !isSettled(mtimeMs, now)) return;
    [fields[0], fields[1], fields[2], fields[3]] = [mtimeMs, ctimeMs, size, ino];
    stamps.set(name, Bun.hash.xxHash32(fields));
  });
  return stamps;
}

/** Titles come masked, since that is how they are stored. */
export function rememberedHeads(
  folder: string,
  files: readonly TaskFile[],
  read: (file: TaskFile) => TaskHead,
  ctx: Context,
): TaskHead[] {
  const path = join(ctx.setting(CORE.cacheDir), "tasks", `${workspaceHash(folder)}.json`);
  const masking = workspaceHash(JSON.stringify(redactionSettings(ctx)));
  const stored = HEADS.read(path);
  const known = new Map<string, Row>();
  for (const row of stored?.masking === masking ? stored.rows : []) known.set(row[0], row);
  const stamps = settledStamps(folder, files);
  const rows: Row[] = [];
  let hasNews = false;
  const freshRow = (file: TaskFile, stamp: number | undefined): Row => {
    const { id, title, status, scope, dependsOn, claimedBy = "", opened = "", closed = "" } = read(file);
    hasNews ||= stamp !== undefined;
    return [file.name, stamp ?? 0, id, ctx.redact(title), status, scope, dependsOn, claimedBy, opened, closed];
  };
  const headOf = (file: TaskFile): TaskHead => {
    const stamp = stamps.get(file.name);
    const old = known.get(file.name);
    const row = old && old[1] === stamp ? old : freshRow(file, stamp);
    if (stamp !== undefined) rows.push(row);
    const [name, , id, title, status, scope, dependsOn, claimedBy, opened, closed] = row;
    const path = folder + sep + name;
    return {
      id,
      path,
      title,
      status,
      scope,
      dependsOn,
      claimedBy: claimedBy || undefined,
      opened: opened || undefined,
      closed: closed || undefined,
    };
  };
  const heads = readRecords(files, "task", headOf, ctx);
  if ((hasNews || rows.length !== known.size) && !ctx.leavesNoTrace) {
    // A state folder that cannot be written costs only time.
    catchFailure(() => HEADS.write(path, { masking, rows }, { mayBeMissed: true }));
  }
  return heads;
}
