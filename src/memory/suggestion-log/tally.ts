import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { isMap, isText, StoredJson } from "../../core/stored-json.ts";
import { changeStamp, fileFacts } from "../../system/files.ts";
import { looksWhole, quotedWorkspace } from "./entry.ts";
import { logLines } from "./log-file.ts";

const MAX_TALLY_BYTES = 4 * 1024 * 1024;
const TALLY = new StoredJson<Tally & { stamp: string }>({
  version: 1,
  shape: { labels: isText, counts: isMap },
  maxBytes: MAX_TALLY_BYTES,
});

export const NO_LABELS = "none";

/** What our last write knew about the log. It is disposable, and holds only while nobody else touches the log. */
export interface Tally {
  labels: string;
  /** Entries by quoted workspace. */
  counts: Record<string, number>;
  /** The millisecond of the latest id that we gave out, so that a later one needs no look at the log. */
  newest?: number;
}

function tallyPath(ctx: Context): string {
  return join(ctx.stateDir, "suggestion-tally.json");
}

/** Changes whenever the file does. */
export function stampOf(path: string): string {
  return changeStamp(fileFacts(path)) || NO_LABELS;
}

export function keptTally(stamp: string, ctx: Context): Tally | undefined {
  const kept = TALLY.read(tallyPath(ctx));
  return kept?.stamp === stamp ? kept : undefined;
}

export function countEntries(lines: Iterable<string>, counts: Tally["counts"] = {}): Tally["counts"] {
  for (const line of lines) {
    if (!looksWhole(line)) continue;
    const workspace = quotedWorkspace(line);
    counts[workspace] = (counts[workspace] ?? 0) + 1;
  }
  return counts;
}

export function currentTally(path: string, ctx: Context): Tally {
  const stamp = stampOf(path);
  return keptTally(stamp, ctx) ?? { labels: stamp, counts: countEntries(logLines(path)) };
}

/** Hold the log's lock. */
export function keepTally(path: string, { labels, counts, newest }: Tally, ctx: Context): void {
  TALLY.write(tallyPath(ctx), { stamp: stampOf(path), labels, counts, newest }, { mayBeMissed: true });
}
