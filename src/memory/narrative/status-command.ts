import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { plural } from "../../text/markdown.ts";
import { formatDuration, formatTimestamp } from "../../text/time.ts";
import { logCountKey } from "../old-formats.ts";
import { logState } from "../suggestion-log/store.ts";
import { countLines } from "./editor.ts";
import type { statusCommand } from "./feature.ts";
import { narrativeModel } from "./model-mode.ts";
import { countIn, findPending, markIn, parseStored } from "./progress.ts";
import { NARRATIVE } from "./settings.ts";
import { NO_NARRATIVE, narrativePath, readNarrative } from "./store.ts";

const COUNT_KEY = /^schema$|_processed$|_count$|_entries$|_at_update$/;

export function status(_args: ArgsOf<typeof statusCommand>, ctx: Context): Report {
  const path = narrativePath(ctx);
  const narrative = readNarrative(ctx, path);
  if (!narrative) ctx.requireWorkspace();
  const stored = parseStored(narrative?.text ?? "", path);
  const processed = countIn(stored, "checkpoints_processed");
  const logProcessed = countIn(stored, logCountKey(stored));
  const logPending = Math.max(0, logState(ctx).ownCount - logProcessed);
  const threshold = ctx.setting(NARRATIVE.compactThreshold);
  const model = narrativeModel({}, ctx);
  const data = {
    workspace: ctx.workspace,
    path,
    exists: narrative !== undefined,
    updated: narrative ? formatTimestamp(narrative.updated, ctx.zone) : null,
    last_checkpoint: markIn(stored, "last_checkpoint") ?? null,
    checkpoints_processed: processed,
    checkpoints_pending: findPending(stored, ctx).pending.length,
    pythia_entries_processed: logProcessed,
    pythia_entries_pending: logPending,
    guide_entries_processed: logProcessed,
    guide_entries_pending: logPending,
    compaction_count: countIn(stored, "compaction_count"),
    compaction_due: threshold > 0 && processed - countIn(stored, "last_compact_processed") >= threshold,
    archived_entries: countIn(stored, "archived_entries"),
    line_count: narrative ? countLines(narrative.text) : 0,
    mode: model ? `llm (${model.provider}:${model.model})` : "deterministic",
    frontmatter: Object.fromEntries(
      Object.entries(stored.fields).map(([key, value]) => [key, COUNT_KEY.test(key) ? countIn(stored, key) : value]),
    ),
  };
  const text = (): string => {
    if (!narrative) {
      const waiting = plural(data.checkpoints_pending, "checkpoint");
      return data.checkpoints_pending > 0
        ? `No narrative yet. \`perseus memory update\` takes in ${waiting}.`
        : NO_NARRATIVE;
    }
    return [
      `Narrative:   ${path}`,
      `Updated:     ${data.updated} (${formatDuration(ctx.now() - narrative.updated)} ago)`,
      `Checkpoints: ${processed} processed, ${data.checkpoints_pending} pending`,
      `Suggestions: ${logProcessed} processed, ${logPending} pending`,
      `Compactions: ${data.compaction_count}${data.compaction_due ? " (one is due)" : ""}`,
      `Size:        ${data.line_count} of ${ctx.setting(NARRATIVE.maxLines)} lines, ${data.archived_entries} archived`,
      `Mode:        ${data.mode}`,
    ].join("\n");
  };
  return { data, text };
}
