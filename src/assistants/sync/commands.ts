import { basename, join } from "node:path";
import template from "../../../templates/adapters/template.json";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { readText } from "../../core/text-files.ts";
import { displayPath } from "../../core/workspace.ts";
import { applyPlan } from "../../services/owned-files/apply.ts";
import { addFile } from "../../services/owned-files/edit.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { plural } from "../../text/markdown.ts";
import { requireProject } from "../install/store.ts";
import { OWN_ADAPTERS } from "./adapters.ts";
import { Disk, requireRealFolder } from "./disk.ts";
import type { adapterCommand } from "./feature.ts";
import {
  actionOf,
  changeLines,
  conflictLines,
  diffLines,
  diffOf,
  leftBehindLine,
  localLines,
  lossLines,
  originLines,
  problemLines,
  tokensLine,
  wideningLines,
} from "./format.ts";
import { type JournalledPlan, journalledSync, journalledUndo, planUndo } from "./journal.ts";
import { localTest, NOTHING_LOCAL } from "./local-files.ts";
import { MANIFEST } from "./manifest.ts";
import { planSync, type SyncArgs, type SyncOutcome } from "./plan-sync.ts";
import { scanSources } from "./read-sources.ts";
import { renderSources } from "./render-sources.ts";
import { fromAnywhere, homeDisk, withWholePaths } from "./user-scope.ts";
import { findProblems } from "./validation.ts";

function report(args: SyncArgs, outcome: SyncOutcome, ctx: Context): Report {
  const { changes, conflicts, targets = [], losses = [], released = [], unchanged = 0, copies = new Map() } = outcome;
  const isPreview = args["dry-run"] || args.check;
  const hasDrift = changes.length + conflicts.length > 0;
  for (const line of wideningLines(losses)) ctx.warn(line);
  const { strays = [], steps = [], problems = [], loading: { tokens = [], warnings = [] } = {} } = outcome;
  for (const line of [...localLines(losses), ...steps, ...warnings, ...problemLines(problems)]) ctx.warn(line);
  if (strays.length > 0) ctx.warn(leftBehindLine(strays));
  const data = {
    targets,
    dry_run: isPreview,
    drift: hasDrift,
    changes: changes.map((change) => ({
      action: actionOf(change),
      path: change.path,
      saved_copy: copies.get(change.path),
      diff: args["dry-run"] ? diffOf(change) : undefined,
    })),
    unchanged,
    conflicts,
    released,
    left_behind: strays,
    losses,
    steps,
    tokens,
    warnings,
    problems: problems.map(describeError),
  };
  const count = plural(changes.length, "file");
  const summary = args.undo
    ? `${isPreview ? "Would restore" : "Restored"} ${count}.`
    : `${targets.join(", ") || "No targets"}: ${hasDrift ? `${count} ${isPreview ? "to change" : "changed"}, ${unchanged} up to date` : "up to date"}.`;
  const text = (): string =>
    [
      ...changeLines(changes, !isPreview),
      ...(args["dry-run"] ? diffLines(changes.filter(({ path }) => !path.endsWith(basename(MANIFEST)))) : []),
      ...originLines(outcome.origins ?? new Map(), changes),
      ...[...copies].map(([path, copy]) => `The old ${path} is kept at ${copy}`),
      ...released.map((path) => `Kept ${path}: its source or target is gone, but it was edited by hand.`),
      ...(args.check || !hasDrift ? [] : lossLines(losses)),
      ...(args.check || tokens.length === 0 ? [] : [tokensLine(tokens)]),
      ...conflictLines(conflicts),
      problems.length > 0 ? `${summary} ${plural(problems.length, "problem")} in the sources.` : summary,
    ].join("\n");
  const hasFailed = problems.length > 0 || (args.check ? hasDrift : conflicts.length > 0 && !isPreview);
  return { data, text, exitCode: hasFailed ? 1 : 0 };
}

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
  return report(args, { ...outcome, changes, conflicts: outcome.conflicts.map(shown), copies, problems }, ctx);
}

export function newAdapter({ name }: ArgsOf<typeof adapterCommand>, ctx: Context): Report {
  if (!/^[a-z0-9][a-z0-9-]{0,63}$/.test(name) || ["all", "git", "perseus"].includes(name)) {
    throw new Failure(`${JSON.stringify(name)} cannot name an adapter`, {
      hint: "Use the assistant's name, in small letters, digits and hyphens.",
      exitCode: 2,
    });
  }
  const file = `${OWN_ADAPTERS}/${name}.json`;
  requireRealFolder(file, new Disk(ctx));
  const text = JSON.stringify({ ...template, displayName: name }, null, 2).replaceAll("my-assistant", name);
  if (!addFile(join(ctx.workspace, file), `${text}\n`, ctx))
    throw new Failure(`${file} exists`, { hint: "Edit it, or choose another name." });
  return {
    data: { name, file },
    text: () => `Created ${file}. Set its folders and tool names, then run \`perseus agents sync\`.`,
  };
}
