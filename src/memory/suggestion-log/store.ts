import type { Context } from "../../core/context.ts";
import { isTorn } from "../../core/json-lines.ts";
import { looksLabelled, parseEntry, type Suggestion } from "./entry.ts";
import { lastLines, logLines, suggestionLogPath, warnOfDamage } from "./log-file.ts";
import { currentTally, keptTally, NO_LABELS, stampOf } from "./tally.ts";

export { isPositive, type Suggestion } from "./entry.ts";
export { suggestionLogPath } from "./log-file.ts";
export { NO_LABELS } from "./tally.ts";
export { type Amend, appendEntry, rewriteEntries } from "./write.ts";

function parseLines(lines: Iterable<string>, isWanted: (line: string) => boolean, ctx: Context): Suggestion[] {
  const entries: Suggestion[] = [];
  let damaged = 0;
  for (const line of lines) {
    if (!isWanted(line)) continue;
    const entry = parseEntry(line);
    if (entry) entries.push(entry);
    else damaged++;
  }
  warnOfDamage(damaged, ctx);
  return entries;
}

/** Oldest first. Damaged lines are skipped with one warning. */
export function readSuggestions(ctx: Context): Suggestion[] {
  return parseLines(logLines(suggestionLogPath(ctx)), (line) => line.trim() !== "", ctx);
}

/** How many lines are entries, were cut short as they were written, or are something else. */
export function countLogLines(ctx: Context): { entries: number; torn: number; damaged: number } {
  const counts = { entries: 0, torn: 0, damaged: 0 };
  for (const line of logLines(suggestionLogPath(ctx))) {
    if (line.trim() !== "") counts[parseEntry(line) ? "entries" : isTorn(line) ? "torn" : "damaged"]++;
  }
  return counts;
}

/** The entries with a label, given or inferred, oldest first. Other lines are not parsed. */
export function readLabelled(ctx: Context): Suggestion[] {
  return parseLines(logLines(suggestionLogPath(ctx)), looksLabelled, ctx);
}

/** The labelled ones among the last `count` entries, oldest first. Only the end of the log is read. */
export function readRecentLabelled(count: number, ctx: Context): Suggestion[] {
  if (labelsSignature(ctx) === NO_LABELS) return [];
  return parseLines(lastLines(suggestionLogPath(ctx), count), looksLabelled, ctx);
}

/** Changes whenever labels may have, whoever changed them, but not on our own appends. It does not read the log. */
export function labelsSignature(ctx: Context): string {
  const stamp = stampOf(suggestionLogPath(ctx));
  return keptTally(stamp, ctx)?.labels ?? stamp;
}

/** The Python Perseus left no workspace on its entries, so those count everywhere. */
export function isOwn(entry: Suggestion, ctx: Context): boolean {
  return entry.workspace === undefined || ctx.identity.owns(entry);
}

/** `labelsSignature`, and how many entries count in this workspace. */
export function logState(ctx: Context): { labels: string; ownCount: number } {
  const { labels, counts } = currentTally(suggestionLogPath(ctx), ctx);
  const { key, keyPath } = ctx.identity;
  const countOf = (name: string | undefined): number => (name && counts[JSON.stringify(name)]) || 0;
  return { labels, ownCount: (counts[""] ?? 0) + countOf(key) + countOf(keyPath) };
}
