import { join, sep } from "node:path";
import type { Context } from "../../../core/context.ts";
import { isNumber, isText, StoredJson } from "../../../core/stored-json.ts";
import { catchFailure } from "../../../system/failure.ts";
import { isFile, visitFacts } from "../../../system/folder-facts.ts";
import { sha256 } from "../../../text/scalars.ts";
import { DAY_MS } from "../../../text/time.ts";
import type { Transcript } from "../transcript.ts";

/** With more files than this in a folder, asking each for its time would slow the start of a conversation. */
export const MANY_FILES = 1000;
const LIST_LIFETIME_MS = DAY_MS;
/** The files of a crowded folder that were not among its newest, one a line. */
const OLDER_FILES = new StoredJson<{ listed: number; names: string }>({
  version: 1,
  shape: { listed: isNumber, names: isText },
});

/** A file that holds something, with what tells a change in it. */
export interface StoredFile extends Pick<Transcript, "path" | "updated" | "signature"> {
  name: string;
}

/** Those of `names` that are files with content. A name may lead into a subfolder. */
export function storedFiles(folder: string, names: readonly string[]): StoredFile[] {
  const files: StoredFile[] = [];
  visitFacts(folder, names, (name, facts) => {
    if (!isFile(facts) || facts.size === 0) return;
    const { size, mtimeMs } = facts;
    files.push({ name, path: folder + sep + name, updated: Math.floor(mtimeMs), signature: `${size}:${mtimeMs}` });
  });
  return files;
}

/**
 * The `newest` of those files, or all without it. In a crowded folder the older ones are asked for their times once a
 * day, unless `resumed` names them.
 */
export function newestFiles(
  folder: string,
  names: readonly string[],
  newest: number | undefined,
  ctx: Context,
  resumed?: () => string[],
): StoredFile[] {
  if (newest === undefined || names.length <= newest) return storedFiles(folder, names);
  const newestOf = (some: readonly string[]): StoredFile[] =>
    storedFiles(folder, some)
      .sort((a, b) => b.updated - a.updated)
      .slice(0, newest);
  if (names.length <= MANY_FILES) return newestOf(names);
  const path = join(ctx.stateDir, "cache", "transcripts", `${sha256(folder).slice(0, 16)}.json`);
  const list = OLDER_FILES.read(path);
  if (list && Math.abs(ctx.now() - list.listed) < LIST_LIFETIME_MS) {
    const rest = new Set(names).difference(new Set(list.names.split("\n")));
    const files = newestOf([...rest.union(new Set(resumed?.()))]);
    // With fewer, some of the newest were deleted, and older ones have taken their place.
    if (files.length === newest && rest.size <= MANY_FILES) return files;
  }
  const all = storedFiles(folder, names).sort((a, b) => b.updated - a.updated);
  const older = all.slice(newest).map(({ name }) => name);
  // The list only saves time, so a full or read-only disk is no failure.
  if (!ctx.leavesNoTrace) catchFailure(() => OLDER_FILES.write(path, { listed: ctx.now(), names: older.join("\n") }));
  return all.slice(0, newest);
}
