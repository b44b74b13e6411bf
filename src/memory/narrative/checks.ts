import { type Check, error, firstFew, ok, unused, type Verdict, warn } from "../../core/checks.ts";
import type { Context } from "../../core/context.ts";
import { plural } from "../../text/markdown.ts";
import { DAY_MS, formatDuration } from "../../text/time.ts";
import { countLines } from "./editor.ts";
import { readSubscribed, readSubscriptions } from "./federation.ts";
import { parseStored } from "./progress.ts";
import { NARRATIVE } from "./settings.ts";
import { readNarrative } from "./store.ts";

const STALE_MS = 7 * DAY_MS;

function narrative(ctx: Context): Verdict {
  const found = readNarrative(ctx);
  if (!found) return unused("none in this workspace");
  parseStored(found.text, found.path);
  const [lines, limit] = [countLines(found.text), ctx.setting(NARRATIVE.maxLines)];
  if (lines <= limit) return ok(plural(lines, "line"));
  return warn(`${lines} lines, over the limit of ${limit}`, "Run `perseus memory compact`.");
}

function federation(ctx: Context, warnings: readonly string[]): Verdict {
  const enabled = readSubscriptions(ctx).filter((subscription) => subscription.enabled);
  if (warnings.length > 0) return error(firstFew(warnings, " "), `Correct ${ctx.setting(NARRATIVE.manifest)}.`);
  if (enabled.length === 0) return unused("0 subscriptions");
  const faults = enabled.flatMap((subscription) => {
    const found = readSubscribed(subscription, ctx);
    if (typeof found === "string") return `${subscription.alias} is unavailable`;
    const age = ctx.now() - found.updated;
    return age > STALE_MS ? `${subscription.alias} is ${formatDuration(age)} old` : [];
  });
  if (faults.length === 0) return ok(plural(enabled.length, "subscription"));
  return warn(firstFew(faults), "Write a checkpoint there, or run `perseus memory federation unsubscribe ALIAS`.");
}

export const CHECKS: readonly Check[] = [
  { id: "mneme_narrative", label: "narrative", run: narrative },
  { id: "federation_subscriptions", label: "federation", run: federation },
];
