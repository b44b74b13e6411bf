import { isAbsolute } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { keyOf } from "../../core/identity.ts";
import { listCheckpoints } from "../../memory/checkpoints/store.ts";
import {
  type Amend,
  isPositive,
  readSuggestions,
  rewriteEntries,
  type Suggestion,
} from "../../memory/suggestion-log/store.ts";
import { realPath } from "../../system/files.ts";
import { plural } from "../../text/markdown.ts";
import { parseTimestamp } from "../../text/time.ts";
import { textsOf } from "../../text/yaml.ts";
import {
  type Evidence,
  evidenceAfter,
  inferLabel,
  type Outcome,
  outcomeOf,
  supersedes,
  type Window,
} from "./correlation.ts";
import type { inferCommand, outcomesCommand } from "./feature.ts";
import { ORACLE } from "./settings.ts";
import { entryTokens } from "./tokens.ts";

const MAX_RESULTS = 200;
const DRY_RUN_NOTE = " Dry run: nothing was written.";

type EvidenceFinder = (entry: Suggestion) => { time: number; evidence: Evidence[] };

/** A log entry that names its workspace is judged by that workspace's checkpoints alone. Automatic ones do not count. */
function evidenceFinder(window: Window, ctx: Context): EvidenceFinder {
  const all = listCheckpoints(ctx, { scope: "all" })
    .filter(({ automatic }) => !automatic)
    .map(({ written, task, status = "", next, notes, workspace, worktree, fields }) => ({
      written,
      status: status.toLowerCase(),
      text: [task, status, next, notes, ...textsOf(fields.summary), ...textsOf(fields.blockers)]
        .join("\n")
        .toLowerCase(),
      key: keyOf({ worktree, workspace: workspace && isAbsolute(workspace) ? realPath(workspace) : undefined }),
    }))
    .sort((a, b) => a.written - b.written);
  const byWorkspace = Map.groupBy(all, ({ key }) => key);
  return ({ timestamp, workspace, worktree }) => {
    const time = parseTimestamp(timestamp, ctx.zone) ?? Number.NaN;
    const own = workspace === undefined ? all : (byWorkspace.get(keyOf({ workspace, worktree })) ?? []);
    return { time, evidence: evidenceAfter(time, own, window) };
  };
}

function annotate(dryRun: boolean, ctx: Context, work: (entries: Suggestion[], amend: Amend) => Report): Report {
  return dryRun ? work(readSuggestions(ctx), () => {}) : rewriteEntries(ctx, work);
}

export function inferLabels(args: ArgsOf<typeof inferCommand>, ctx: Context): Report {
  const dryRun = args["dry-run"];
  const days = args["window-days"] ?? ctx.setting(ORACLE.labelDays);
  const checkpoints = args["window-checkpoints"] ?? ctx.setting(ORACLE.labelCheckpoints);
  const floor = ctx.setting(ORACLE.labelMinCheckpoints);
  const find = evidenceFinder({ days, checkpoints }, ctx);
  return annotate(dryRun, ctx, (entries, amend) => {
    const counts = { explicit_skipped: 0, inferred_accept: 0, inferred_reject: 0, inferred_none: 0, unchanged: 0 };
    for (const entry of entries) {
      if (entry.accepted !== undefined) {
        counts.explicit_skipped++;
        continue;
      }
      // The checkpoint that mentioned it may have been pruned since.
      const label = entry.inferred ? "inferred_accept" : inferLabel(entryTokens(entry), find(entry).evidence, floor);
      if (label === undefined) counts.inferred_none++;
      else if (label === entry.fields.inferred_label) counts.unchanged++;
      else {
        counts[label]++;
        amend(entry, { inferred_label: label });
      }
    }
    const written = dryRun ? 0 : counts.inferred_accept + counts.inferred_reject;
    const settings = { dry_run: dryRun, window_days: days, window_checkpoints: checkpoints, floor };
    return {
      data: { scanned: entries.length, ...counts, written, ...settings },
      text: () =>
        `${plural(entries.length, "entry", "entries")}: ${counts.inferred_accept} inferred accepted, ` +
        `${counts.inferred_reject} inferred rejected, ${counts.inferred_none} undecided, ${counts.unchanged} unchanged, ` +
        `${counts.explicit_skipped} labelled by you.${dryRun ? DRY_RUN_NOTE : ""}`,
    };
  });
}

export function outcomes(args: ArgsOf<typeof outcomesCommand>, ctx: Context): Report {
  const dryRun = args["dry-run"];
  const days = args["window-days"] ?? ctx.setting(ORACLE.outcomeDays);
  const checkpoints = args["window-checkpoints"] ?? ctx.setting(ORACLE.outcomeCheckpoints);
  const find = evidenceFinder({ days, checkpoints }, ctx);
  return annotate(dryRun, ctx, (entries, amend) => {
    const counts = { skipped: 0, updated: 0, would_update: 0, unchanged: 0 };
    let completed = 0;
    const results = entries.map((entry, index) => {
      const identity = { index, timestamp: entry.timestamp, task: entry.task };
      if (!isPositive(entry)) {
        counts.skipped++;
        return { ...identity, status: "skipped", reason: "not accepted" };
      }
      const { time, evidence } = find(entry);
      const stored = entry.fields.outcome as Outcome;
      const fresh = outcomeOf(time, evidence, { days, checkpoints });
      const outcome = supersedes(fresh, stored) ? fresh : stored;
      const status = outcome === stored ? "unchanged" : dryRun ? "would_update" : "updated";
      counts[status]++;
      if (outcome.completed) completed++;
      if (status === "updated") amend(entry, { outcome });
      return { ...identity, status, outcome };
    });
    const eligible = entries.length - counts.skipped;
    const settings = { dry_run: dryRun, window_days: days, window_checkpoints: checkpoints };
    const listing = { results: results.slice(-MAX_RESULTS), left_out: Math.max(0, results.length - MAX_RESULTS) };
    return {
      data: { scanned: entries.length, eligible, ...counts, ...settings, ...listing },
      text: () =>
        `${plural(eligible, "accepted entry", "accepted entries")} of ${entries.length}: ${completed} completed; ` +
        `${counts.updated + counts.would_update} with a new outcome, ${counts.unchanged} unchanged.${dryRun ? DRY_RUN_NOTE : ""}`,
    };
  });
}
