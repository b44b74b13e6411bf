import type { Context } from "../../core/context.ts";
import { latestCheckpoint } from "../../memory/checkpoints/store.ts";
import { readSubscribed, readSubscriptions } from "../../memory/narrative/federation.ts";
import { parseStored } from "../../memory/narrative/progress.ts";
import { NARRATIVE } from "../../memory/narrative/settings.ts";
import { readNarrative } from "../../memory/narrative/store.ts";
import { countLines } from "../../memory/narrative/story.ts";
import { countLogLines, suggestionLogPath } from "../../memory/suggestion-log/store.ts";
import { plural } from "../../text/markdown.ts";
import { DAY_MS, formatDuration } from "../../text/time.ts";
import { type Check, error, firstFew, ok, type Verdict, warn } from "./verdict.ts";

const STALE_MS = 7 * DAY_MS;
const ABANDONED_MS = 30 * DAY_MS;
const WRITE_CHECKPOINT = 'Run `perseus checkpoint --task "what you are doing"`.';

function checkpointAge(ctx: Context, warnings: readonly string[]): Verdict {
  const latest = latestCheckpoint(ctx);
  const age = latest ? Math.max(0, ctx.now() - latest.written) : 0;
  const value = latest ? `${latest.id}, ${formatDuration(age)} ago` : "none in this workspace";
  if (age > ABANDONED_MS) return error(value, WRITE_CHECKPOINT);
  if (warnings.length > 0) return warn(`${value}; ${firstFew(warnings, " ")}`, "Correct or delete the damaged files.");
  return !latest || age > STALE_MS ? warn(value, WRITE_CHECKPOINT) : ok(value);
}

function narrative(ctx: Context): Verdict {
  const found = readNarrative(ctx);
  if (!found) return warn("none in this workspace", "Write a checkpoint, or run `perseus memory update`.");
  parseStored(found.text, found.path);
  const [lines, limit] = [countLines(found.text), ctx.setting(NARRATIVE.maxLines)];
  if (lines <= limit) return ok(plural(lines, "line"));
  return warn(`${lines} lines, over the limit of ${limit}`, "Run `perseus memory compact`.");
}

function federation(ctx: Context, warnings: readonly string[]): Verdict {
  const enabled = readSubscriptions(ctx).filter((subscription) => subscription.enabled);
  if (warnings.length > 0) return error(firstFew(warnings, " "), `Correct ${ctx.setting(NARRATIVE.manifest)}.`);
  const faults = enabled.flatMap((subscription) => {
    const found = readSubscribed(subscription, ctx);
    if (typeof found === "string") return `${subscription.alias} is unavailable`;
    const age = ctx.now() - found.updated;
    return age > STALE_MS ? `${subscription.alias} is ${formatDuration(age)} old` : [];
  });
  if (faults.length === 0) return ok(plural(enabled.length, "subscription"));
  return warn(firstFew(faults), "Write a checkpoint there, or run `perseus memory federation unsubscribe ALIAS`.");
}

/** A torn line harms no other, and there is nothing in it to restore. */
function suggestionLog(ctx: Context): Verdict {
  const { entries, torn, damaged } = countLogLines(ctx);
  if (damaged > 0)
    return error(
      `${plural(damaged, "damaged line")} in ${suggestionLogPath(ctx)}`,
      "Each line must be one JSON object.",
    );
  return ok(plural(entries, "entry", "entries") + (torn > 0 ? `, and ${plural(torn, "torn line")} skipped` : ""));
}

export const STORE_CHECKS: readonly Check[] = [
  { id: "latest_checkpoint_age", label: "checkpoint", run: checkpointAge },
  { id: "mneme_narrative", label: "narrative", run: narrative },
  { id: "federation_subscriptions", label: "federation", run: federation },
  { id: "pythia_log_readable", label: "suggestion log", run: suggestionLog },
];
