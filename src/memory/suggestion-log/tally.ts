import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { parseRecord } from "../../core/json-lines.ts";
import { readText } from "../../core/text-files.ts";
import { Failure } from "../../system/failure.ts";
import { exists, fileFacts } from "../../system/files.ts";
import { writeFile } from "../../system/writes.ts";
import { looksWhole, quotedWorkspace } from "./entry.ts";
import { logLines } from "./log-file.ts";

const TALLY_VERSION = 1;
const MAX_TALLY_BYTES = 4 * 1024 * 1024;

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
  const facts = fileFacts(path);
  return facts ? `${facts.ino}-${facts.size}-${facts.mtimeMs}-${facts.ctimeMs}` : NO_LABELS;
}

export function keptTally(stamp: string, ctx: Context): Tally | undefined {
  try {
    const kept = exists(tallyPath(ctx)) ? parseRecord(readText(tallyPath(ctx), MAX_TALLY_BYTES)) : undefined;
    const holds = kept?.version === TALLY_VERSION && kept.stamp === stamp && typeof kept.labels === "string";
    return holds && kept.counts instanceof Object ? (kept as unknown as Tally) : undefined;
  } catch (error) {
    if (error instanceof Failure) return undefined;
    throw error;
  }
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
  const text = JSON.stringify({ version: TALLY_VERSION, stamp: stampOf(path), labels, counts, newest });
  writeFile(tallyPath(ctx), text, { private: true, disposable: true, mayBeMissed: true });
}
