import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { Report } from "../../core/definitions.ts";
import { readText } from "../../core/text-files.ts";
import { displayPath } from "../../core/workspace.ts";
import { applyPlan } from "../../services/owned-files/apply.ts";
import { Failure } from "../../system/failure.ts";
import { requireProject } from "../install/store.ts";
import { Disk } from "./disk.ts";
import { type JournalledPlan, journalledSync, journalledUndo, planUndo } from "./journal.ts";
import { localTest, NOTHING_LOCAL } from "./local-files.ts";
import { planSync, type SyncArgs, type SyncOutcome } from "./plan-sync.ts";
import { scanSources } from "./read-sources.ts";
import { renderSources } from "./render-sources.ts";
import { syncReport } from "./sync-report.ts";
import { fromAnywhere, homeDisk, withWholePaths } from "./user-scope.ts";
import { findProblems } from "./validation.ts";

export async function sync(args: SyncArgs, caller: Context): Promise<Report> {
  if (!args.user) requireProject(caller, "Go to a project, or add --user.");
  const ctx = args.user ? caller.inWorkspace(caller.stateDir) : caller;
  if (args.undo && (args.check || args.target.length + args.drop.length > 0)) {
    throw new Failure("--undo takes the whole last sync back", {
      hint: "Leave out --check, --target and --drop.",
      exitCode: 2,
    });
  }
  if (args.drop.length > 0 && args.target.length > 0) {
    throw new Failure("--drop syncs every remaining target, since they may share files", {
      hint: "Leave out --target.",
      exitCode: 2,
    });
  }
  const isLocal = args.user ? NOTHING_LOCAL : await localTest(ctx);
  const scanned = args.undo ? undefined : scanSources(ctx, isLocal, args.user ? "" : undefined);
  const rendered = scanned && { ...scanned, sources: await renderSources(scanned.sources, ctx) };
  const textOf = (file: string): string => readText(join(ctx.workspace, file));
  const problems = [
    ...(scanned?.problems ?? []),
    ...(scanned && args.check ? findProblems(scanned.sources, textOf) : []),
  ];
  const sources = rendered && args.user ? withWholePaths(rendered, ctx) : rendered;
  const makePlan = (): JournalledPlan & { outcome: SyncOutcome } => {
    const disk = args.user ? homeDisk(ctx) : new Disk(ctx);
    const outcome = sources ? planSync(args, sources, isLocal, disk, ctx) : planUndo(disk, args.force, ctx);
    return { outcome, ...(sources ? journalledSync(outcome.changes, disk, ctx) : journalledUndo(outcome, disk, ctx)) };
  };
  const applied = applyPlan(makePlan, ctx, { dryRun: args["dry-run"] || args.check });
  const { outcome } = applied.plan;
  const home = args.user ? homeDisk(ctx) : undefined;
  const shown = <T extends { path: string }>(item: T): T =>
    home ? { ...item, path: fromAnywhere(home.absolute(item.path), ctx) } : item;
  const changes = applied.changes.map(({ planned }) => shown(planned));
  const copies = new Map(
    [...applied.copies].map(([path, copy]) => [
      home ? fromAnywhere(path, ctx) : displayPath(path, ctx.workspace),
      copy,
    ]),
  );
  return syncReport(args, { ...outcome, changes, conflicts: outcome.conflicts.map(shown), copies, problems }, ctx);
}
