import { type Check, error, ok, unused, type Verdict } from "../../core/checks.ts";
import type { Context } from "../../core/context.ts";
import { plural } from "../../text/markdown.ts";
import { countLogLines, suggestionLogPath } from "./store.ts";

/** A torn line harms no other, and there is nothing in it to restore. */
function suggestionLog(ctx: Context): Verdict {
  const { entries, torn, damaged } = countLogLines(ctx);
  if (damaged > 0)
    return error(
      `${plural(damaged, "damaged line")} in ${suggestionLogPath(ctx)}`,
      "Each line must be one JSON object.",
    );
  if (entries + torn === 0) return unused("0 entries");
  return ok(plural(entries, "entry", "entries") + (torn > 0 ? `, and ${plural(torn, "torn line")} skipped` : ""));
}

export const CHECKS: readonly Check[] = [{ id: "pythia_log_readable", label: "suggestion log", run: suggestionLog }];
