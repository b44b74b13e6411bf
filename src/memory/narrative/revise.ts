import { basename } from "node:path";
import type { Context } from "../../core/context.ts";
import { setFrontmatterFields } from "../../text/frontmatter.ts";
import { oneLine } from "../../text/markdown.ts";
import { formatDay, formatTimestamp } from "../../text/time.ts";
import type { WritableMap } from "../../text/yaml-write.ts";
import { byTime, type Checkpoint, compareIds, listCheckpoints } from "../checkpoints/store.ts";
import { logCountKey, PYTHON_BANNERS, replacedSummary } from "../old-formats.ts";
import { logState, NO_LABELS } from "../suggestion-log/store.ts";
import { readArchive } from "./archive.ts";
import { countLines, NarrativeEditor, type NarrativeEntry } from "./editor.ts";
import { decisionKey, patternLines, taskOfRow } from "./entries.ts";
import { parseOutline } from "./outline.ts";
import { countIn, findPending, markIn, ownLabelled, parseStored, type Stored } from "./progress.ts";
import { NARRATIVE } from "./settings.ts";

/** The extra share of lines that is archived once the limit is reached, so that the archive is seldom written. */
const SLACK = 0.1;

export interface Summary {
  lines: string[];
  /** The last checkpoint that the model was shown. */
  mark: string | undefined;
}

export interface RevisionRequest {
  compact?: boolean;
  summary?: Summary;
}

export interface Revision {
  text: string;
  isChanged: boolean;
  added: Checkpoint[];
  departed: NarrativeEntry[];
  mark: string | undefined;
  /** Whether a model's summary already covers every checkpoint. */
  isSummarised: boolean;
}

/** A checkpoint of the Python Perseus was stored unmasked. */
function masked(record: Checkpoint, ctx: Context): Checkpoint {
  const mask = (text: string | undefined): string | undefined => text && ctx.redact(text);
  const { task, status, next, notes } = record;
  return { ...record, task: ctx.redact(task), status: mask(status), next: mask(next), notes: mask(notes) };
}

function openEditor(stored: Stored, ctx: Context): NarrativeEditor {
  if (stored.body.trim() === "")
    return new NarrativeEditor(parseOutline(`# Narrative of ${oneLine(basename(ctx.workspace))}`));
  const isOurs = markIn(stored, "last_checkpoint") !== undefined;
  return new NarrativeEditor(parseOutline(isOurs ? stored.body : ctx.redact(stored.body.replace(PYTHON_BANNERS, ""))));
}

/** Records again the checkpoints that the narrative has already seen. Gives those that Recent Activity now lacks. */
function replay(editor: NarrativeEditor, stored: Stored, added: readonly Checkpoint[], ctx: Context): Checkpoint[] {
  const isNew = new Set(added.map(({ id }) => id));
  const seen = listCheckpoints(ctx).flatMap((record) => (isNew.has(record.id) ? [] : masked(record, ctx)));
  const archived = new Set(readArchive(stored.path, ctx).map(({ text }) => taskOfRow(text) ?? decisionKey(text)));
  editor.dropRepeats();
  for (const record of seen) editor.record(record, formatDay(record.written, ctx.zone), archived);
  return editor.refillRecent(seen) ? seen : [];
}

/** With two model calls at once, the one that saw less may finish last. */
function isOutdated({ mark }: Summary, stored: Stored): boolean {
  const covered = markIn(stored, "summary_checkpoint");
  const last = markIn(stored, "last_checkpoint");
  return Boolean(mark && covered && last && compareIds(mark, covered) < 0 && compareIds(covered, last) <= 0);
}

function identity({ fields }: Stored, ctx: Context): WritableMap {
  if (fields.schema !== undefined) return {};
  return { schema: 1, type: "narrative", workspace: ctx.workspace, workspace_hash: ctx.identity.key };
}

/** The next text of a narrative. Nothing is written. */
export function revise(text: string, path: string, { compact, summary }: RevisionRequest, ctx: Context): Revision {
  const stored = parseStored(text, path);
  const { pending, overtaking, mark, seen } = findPending(stored, ctx);
  const added = pending.map((record) => masked(record, ctx));
  const { labels: logStamp, ownCount: logCount } = logState(ctx);
  const hasNewLabels = logStamp !== NO_LABELS && (compact || logStamp !== stored.fields.log_stamp);
  const hasNewLog = hasNewLabels || logCount > countIn(stored, logCountKey(stored));
  const maxLines = ctx.setting(NARRATIVE.maxLines);
  const isSummarised = "summary_checkpoint" in stored.fields && markIn(stored, "summary_checkpoint") === mark;
  const unchanged = { text, isChanged: false, added, departed: [], mark, isSummarised };
  const hasNews = added.length > 0 || hasNewLog || compact || summary || mark !== markIn(stored, "last_checkpoint");
  if (!hasNews && countLines(text) <= maxLines) return unchanged;

  const editor = openEditor(stored, ctx);
  const refilled = compact ? replay(editor, stored, added, ctx) : [];
  // Checkpoints newer than one that arrived late are applied again, without notes, so deleted decisions do not return.
  const again = overtaking.map((record) => masked(record, ctx));
  for (const record of [...added, ...again.map((later) => ({ ...later, notes: undefined }))].sort(byTime)) {
    editor.record(record, formatDay(record.written, ctx.zone));
  }
  const recent = [...(refilled.length > 0 ? refilled : again), ...added].sort(byTime);
  editor.addRecent(recent, ctx.setting(NARRATIVE.recentKeep), again);
  const patterns = hasNewLabels ? patternLines(ownLabelled(ctx)).map((line) => ctx.redact(line)) : undefined;
  if (patterns) editor.setPatterns(patterns);
  if (text === "" && !mark && !patterns?.length) return unchanged;
  const takesSummary = summary && !isOutdated(summary, stored);
  if (takesSummary) editor.setSummary(summary.lines);

  const count = countIn(stored, "checkpoints_processed") + added.length;
  const head = text.slice(0, text.length - stored.body.length);
  const fields: WritableMap = {
    ...identity(stored, ctx),
    updated: formatTimestamp(ctx.now(), ctx.zone),
    checkpoints_processed: count,
    last_checkpoint: mark,
    checkpoints_seen: seen || undefined,
    [logCountKey(stored)]: logCount,
    log_stamp: logStamp === NO_LABELS ? undefined : logStamp,
    compaction_count: countIn(stored, "compaction_count") + (compact ? 1 : 0),
    last_compact_processed: compact ? count : undefined,
    summary_checkpoint: takesSummary ? (summary.mark ?? null) : undefined,
    summary: replacedSummary(stored.fields),
  };
  const format = (): string => {
    const archived = countIn(stored, "archived_entries") + editor.departed.length;
    const all = { ...fields, archived_entries: archived || undefined };
    return setFrontmatterFields(head, all, path) + editor.format(count, archived);
  };
  let revised = format();
  if (countLines(revised) > maxLines) {
    // The first entry to leave adds two lines: its count in the frontmatter, and the note in the arc.
    editor.shed(countLines(revised) - maxLines + Math.max(2, Math.floor(maxLines * SLACK)));
    if (!hasNews && editor.departed.length === 0) return unchanged;
    revised = format();
  }
  return { ...unchanged, text: revised, isChanged: true, departed: editor.departed };
}
