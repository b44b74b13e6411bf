import { join } from "node:path";
import template from "../../../templates/adapters/template.json";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { readText } from "../../core/text-files.ts";
import { displayPath } from "../../core/workspace.ts";
import { applyPlan } from "../../services/owned-files/apply.ts";
import { addFile } from "../../services/owned-files/edit.ts";
import { readJournal } from "../../services/owned-files/journal.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { decodeText } from "../../text/decode.ts";
import { plural } from "../../text/markdown.ts";
import { requireProject } from "../install/store.ts";
import { loadAdapters, OWN_ADAPTERS } from "./adapters.ts";
import { Disk, requireSafeAdapter } from "./disk.ts";
import type { adapterCommand, syncCommand } from "./feature.ts";
import {
  actionOf,
  changeLines,
  conflictLines,
  diffLines,
  diffOf,
  guardStep,
  leftBehindLine,
  localLines,
  lossLines,
  problemLines,
  tokensLine,
  wideningLines,
} from "./format.ts";
import { type JournalledPlan, journalledSync, journalledUndo, planUndo } from "./journal.ts";
import { stillKept } from "./kept-originals.ts";
import { type Loading, loadingOf } from "./loading.ts";
import { type LocalTest, localTest } from "./local-files.ts";
import type { Loss } from "./losses.ts";
import { digestOf, formatManifest, MANIFEST, parseManifest } from "./manifest.ts";
import { type Change, type Conflict, leftBehind, type Plan, planFiles } from "./plan.ts";
import { planGuards } from "./plan-guard.ts";
import { planSharedFiles } from "./plan-shared.ts";
import { type Scan, scanSources } from "./read-sources.ts";
import { renderSources } from "./render-sources.ts";
import { defaultTargets, namedTargets } from "./targets.ts";
import { translate } from "./translate.ts";
import { findProblems } from "./validation.ts";

type SyncArgs = ArgsOf<typeof syncCommand>;

interface SyncOutcome {
  changes: Change[];
  conflicts: Conflict[];
  targets?: string[];
  losses?: Loss[];
  released?: string[];
  strays?: string[];
  /** What the person must do before the limits are in force. */
  steps?: string[];
  loading?: Loading;
  /** Sources that were skipped, and with `--check` whatever else `validate` finds. */
  problems?: Failure[];
  unchanged?: number;
  copies?: Map<string, string>;
}

function requireRealFolder(path: string, disk: Disk): void {
  if (disk.resolve(path) === path) return;
  throw new Failure("it is behind a symbolic link", {
    place: { file: path },
    hint: "Replace the link with a real file or folder.",
  });
}

function planSync(
  args: SyncArgs,
  { sources, problems }: Scan,
  isLocal: LocalTest,
  disk: Disk,
  ctx: Context,
): SyncOutcome {
  requireRealFolder(MANIFEST, disk);
  const before = disk.read(MANIFEST);
  const manifest = parseManifest(before ? decodeText(before.bytes) : "");
  const known = loadAdapters(ctx);
  const named = namedTargets(args.target, known);
  if (!before && Object.values(sources).every((kind) => kind.length === 0)) {
    throw (
      problems[0] ??
      new Failure("found no agents, skills, instructions, commands or MCP servers to sync", {
        hint: "Run `perseus agents init` or `perseus agents import`.",
      })
    );
  }
  const dropped = namedTargets(args.drop, known);
  manifest.dropped.push(...dropped.map(({ name }) => name));
  manifest.targets = manifest.targets.filter((target) => !dropped.some(({ name }) => name === target));
  const selected = named.length > 0 ? named : defaultTargets(known, manifest, ctx);
  const adapters = known.filter((adapter) => selected.includes(adapter) || manifest.targets.includes(adapter.name));
  for (const adapter of [...adapters, ...dropped]) requireSafeAdapter(adapter, ctx);
  manifest.kept = stillKept(manifest.kept, known, disk);
  const translation = translate(sources, adapters, { ...manifest, isLocal, resolve: (path) => disk.resolve(path) });
  const pending = Object.entries(readJournal("pending", ctx)?.steps ?? {});
  const unfinished = new Map(pending.map(([path, { after }]) => [path, after ?? ""]));
  const plan: Plan = {
    disk,
    force: args.force,
    selected,
    dropped,
    unread: problems.map(({ details }) => details.place?.file ?? "instructions"),
    isLocal,
    manifest,
    unfinished,
    changes: [],
    conflicts: [],
    released: [],
    unchanged: 0,
  };
  planFiles(plan, translation.files, adapters);
  planSharedFiles(plan, translation, adapters);
  planGuards(plan, translation.guarded);
  for (const [usual, place] of manifest.places)
    if (!manifest.files.has(disk.resolve(String(place)))) manifest.places.delete(usual);
  const after = Buffer.from(formatManifest({ ...manifest, targets: adapters.map(({ name }) => name) }));
  if (!before || digestOf(before.bytes) !== digestOf(after)) plan.changes.push({ path: MANIFEST, before, after });
  const targets = selected.map(({ name }) => name);
  return {
    ...plan,
    targets,
    loading: loadingOf(plan, sources.skills, ctx),
    strays: leftBehind(plan, adapters),
    steps: selected.filter(({ name }) => translation.guarded.has(name)).map(guardStep),
    losses: translation.losses.filter(({ target }) => targets.includes(target)),
  };
}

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
      ...(args["dry-run"] ? diffLines(changes.filter(({ path }) => path !== MANIFEST)) : []),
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

export async function sync(args: SyncArgs, ctx: Context): Promise<Report> {
  requireProject(ctx);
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
  const isLocal = await localTest(ctx);
  const scanned = args.undo ? undefined : scanSources(ctx, isLocal);
  const sources = scanned && { ...scanned, sources: await renderSources(scanned.sources, ctx) };
  const textOf = (file: string): string => readText(join(ctx.workspace, file));
  const problems = [
    ...(scanned?.problems ?? []),
    ...(scanned && args.check ? findProblems(scanned.sources, textOf) : []),
  ];
  const makePlan = (): JournalledPlan & { outcome: SyncOutcome } => {
    const disk = new Disk(ctx);
    const outcome = sources ? planSync(args, sources, isLocal, disk, ctx) : planUndo(disk, args.force, ctx);
    return { outcome, ...(sources ? journalledSync(outcome.changes, disk, ctx) : journalledUndo(outcome, disk, ctx)) };
  };
  const applied = applyPlan(makePlan, ctx, { dryRun: args["dry-run"] || args.check });
  const changes = applied.changes.map(({ planned }) => planned);
  const copies = new Map([...applied.copies].map(([path, copy]) => [displayPath(path, ctx.workspace), copy]));
  return report(args, { ...applied.plan.outcome, changes, copies, problems }, ctx);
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
