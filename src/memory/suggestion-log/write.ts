import type { Context } from "../../core/context.ts";
import { appendLines } from "../../system/append.ts";
import { realPath } from "../../system/files.ts";
import { sweepTemporaries, writeFile } from "../../system/writes.ts";
import { redactDeep } from "../../text/redaction.ts";
import { formatTimestamp } from "../../text/time.ts";
import { type Fields, FORMAT_VERSION, looksLabelled, looksWhole, parseEntry, type Suggestion } from "./entry.ts";
import { isUtf16, lastLines, logLines, suggestionLogPath, warnOfDamage } from "./log-file.ts";
import { SUGGESTION_LOG } from "./settings.ts";
import { countEntries, currentTally, keepTally, stampOf, type Tally } from "./tally.ts";

/** The log may pass its limit by this share, so that it is rewritten only now and then. */
const SLACK = 0.1;
const IDS_CHECKED = 20;

export interface SuggestionDraft {
  task: string;
  /** Our top choice, such as `skill:name`, or a model's answer. */
  response?: string | null;
  /** Ranked `kind:name` strings. */
  approaches?: readonly string[];
  prompt?: string;
  provider?: string | null;
  model?: string | null;
  flags?: readonly string[];
  env_snapshot?: object;
}

/** Sets fields of an entry. An undefined value removes its key. */
export type Amend = (entry: Suggestion, fields: Fields) => void;

function lockLog<T>(ctx: Context, work: (path: string) => T): T {
  return ctx.locked("suggestion log", () => work(realPath(suggestionLogPath(ctx))));
}

/** The time to the microsecond, moved past any recent id of the same millisecond. The tally notes it. */
function nextId(path: string, tally: Tally, ctx: Context): string {
  const now = ctx.now();
  const written = formatTimestamp(now, ctx.zone);
  const second = `${written.slice(0, 19)}.`;
  let microseconds = (now % 1000) * 1000;
  for (const line of now > (tally.newest ?? now) ? [] : lastLines(path, IDS_CHECKED)) {
    const at = line.indexOf(`"${second}`);
    const taken = at < 0 ? Number.NaN : Number.parseInt(line.slice(at + 1 + second.length), 10);
    if (taken >= microseconds && taken < 999_999) microseconds = taken + 1;
  }
  tally.newest = Math.max(tally.newest ?? 0, now - (now % 1000) + Math.floor(microseconds / 1000));
  return `${second}${String(microseconds).padStart(6, "0")}${written.slice(19)}`;
}

function replaceLog(path: string, lines: readonly string[], ctx: Context): void {
  const kept = lines.filter((line) => line !== "");
  writeFile(path, `${kept.join("\n")}\n`, { private: true });
  keepTally(path, { labels: stampOf(path), counts: countEntries(kept) }, ctx);
  sweepTemporaries(ctx.stateDir);
}

/** Drops the oldest unlabelled entries, then the oldest labelled. The newest entry and damaged lines stay. */
function trimmed(lines: readonly string[], maxEntries: number): string[] {
  const older = [...lines.keys()].filter((index) => looksWhole(lines[index] as string)).slice(0, -1);
  const isLabelled = (index: number): boolean => looksLabelled(lines[index] as string);
  const leastWantedFirst = [...older.filter((index) => !isLabelled(index)), ...older.filter(isLabelled)];
  const dropped = new Set(leastWantedFirst.slice(0, Math.max(0, older.length + 1 - maxEntries)));
  return lines.filter((line, index) => !dropped.has(index) || !parseEntry(line));
}

/** Masks and stores an unlabelled entry, and gives its id. A `Failure` means that the log cannot be written. */
export function appendEntry(draft: SuggestionDraft, ctx: Context): string {
  const { task, prompt = "", response = null, provider = null, model = null, flags = [], ...more } = draft;
  const fields = { task, env_snapshot: {}, prompt, response, provider, model, accepted: null, flags, ...more };
  const masked = redactDeep(fields, (text) => ctx.redactForStore(text));
  const maxEntries = ctx.setting(SUGGESTION_LOG.maxEntries);
  ctx.identity.settle();
  return lockLog(ctx, (path) => {
    if (isUtf16(path)) replaceLog(path, [...logLines(path)], ctx);
    const tally = currentTally(path, ctx);
    const timestamp = nextId(path, tally, ctx);
    const line = JSON.stringify({ version: FORMAT_VERSION, timestamp, ...masked, ...ctx.identity.ownership });
    // Nobody has judged the entry yet, so a power cut that takes it costs nothing; a label flushes the whole log.
    appendLines(path, [line], { flush: false });
    const total = Object.values(countEntries([line], tally.counts)).reduce((sum, count) => sum + count, 0);
    const isOver = maxEntries > 0 && total > maxEntries * (1 + SLACK);
    if (isOver) replaceLog(path, trimmed([...logLines(path)], maxEntries), ctx);
    else keepTally(path, tally, ctx);
    return timestamp;
  });
}

/** Shows `work` every entry, oldest first, under the lock. Lines that it does not amend stay as they are. */
export function rewriteEntries<T>(ctx: Context, work: (entries: Suggestion[], amend: Amend) => T): T {
  return lockLog(ctx, (path) => {
    const lines = [...logLines(path)];
    const places = new Map<Suggestion, number>();
    for (const [index, line] of lines.entries()) {
      const entry = parseEntry(line);
      if (entry) places.set(entry, index);
    }
    warnOfDamage(lines.filter((line) => line.trim() !== "").length - places.size, ctx);
    let isChanged = false;
    const result = work([...places.keys()], (entry, fields) => {
      const before = JSON.stringify(entry.fields);
      const after = JSON.stringify(Object.assign(entry.fields, fields));
      if (after === before) return;
      lines[places.get(entry) as number] = after;
      isChanged = true;
    });
    if (isChanged) replaceLog(path, lines, ctx);
    return result;
  });
}
