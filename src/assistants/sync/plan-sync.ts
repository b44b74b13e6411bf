import type { Context } from "../../core/context.ts";
import type { ArgsOf } from "../../core/definitions.ts";
import { isPerson } from "../../core/person.ts";
import { trustState } from "../../core/trust.ts";
import { grantsIn } from "../../services/assistants/settings-sources.ts";
import { SYNC_MANIFEST } from "../../services/assistants/sources.ts";
import { COMMON_FILE } from "../../services/assistants/store.ts";
import { readJournal } from "../../services/owned-files/journal.ts";
import { catchFailure, Failure } from "../../system/failure.ts";
import { readConfig } from "../../text/config-edit.ts";
import { decodeText } from "../../text/decode.ts";
import { valueAt } from "../../text/key-path.ts";
import { type Adapter, loadAdapters } from "./adapters.ts";
import { type Bridges, planBridges, reliesOnFallback, repeatedRules, withCommonFile } from "./bridges.ts";
import { type Disk, mayHoldOutput, requireRealFolder, requireSafeAdapter } from "./disk.ts";
import type { syncCommand } from "./feature.ts";
import { guardStep, waitingStep } from "./format.ts";
import { findInstructions, type InstructionFolder } from "./instruction-files.ts";
import { stillKept } from "./kept-originals.ts";
import { type Loading, loadingOf } from "./loading.ts";
import type { LocalTest } from "./local-files.ts";
import type { Loss } from "./losses.ts";
import { digestOf, formatManifest, type Manifest, parseManifest } from "./manifest.ts";
import { type Change, type Conflict, leftBehind, type Plan, planFiles } from "./plan.ts";
import { planBlocks } from "./plan-blocks.ts";
import { planGuards } from "./plan-guard.ts";
import { planServers } from "./plan-servers.ts";
import type { Scan } from "./read-sources.ts";
import { planSettings } from "./settings/plan.ts";
import { translateSettings } from "./settings/translate.ts";
import { defaultTargets, namedTargets } from "./targets.ts";
import { translate } from "./translate.ts";
import { unhidingEntries, userAdapters } from "./user-scope.ts";

export type SyncArgs = ArgsOf<typeof syncCommand>;

export interface SyncOutcome {
  changes: Change[];
  conflicts: Conflict[];
  targets?: string[];
  losses?: Loss[];
  released?: string[];
  strays?: string[];
  /** What the person must do before the limits are in force. */
  steps?: string[];
  loading?: Loading;
  origins?: Bridges["origins"];
  /** Sources that were skipped, and with `--check` whatever else `validate` finds. */
  problems?: Failure[];
  unchanged?: number;
  copies?: Map<string, string>;
}

const PERSONAL_FILE = "CLAUDE.local.md";
const NO_FOLDER: InstructionFolder = { way: "", files: [], withBlock: [] };

function requireSources(args: SyncArgs, { sources, settings, problems }: Scan, folders: InstructionFolder[]): void {
  const written = folders.flatMap(({ files }) => files.filter(({ text }) => text !== ""));
  if ([written, ...Object.values(sources), ...Object.values(settings)].some((kind) => kind.length > 0)) return;
  throw (
    problems[0] ??
    new Failure("found no agents, skills, instructions, commands or MCP servers to sync", {
      hint: args.user
        ? "Put yours in the state folder, such as ~/.perseus/instructions/style.md."
        : "Run `perseus agents init` or `perseus agents import`.",
    })
  );
}

/** A project's settings can give Gemini CLI other names to load. */
function withConfiguredNames(adapter: Adapter, disk: Disk): Adapter {
  const { context } = adapter;
  const [kind] = context?.kinds ?? [];
  if (!kind || context?.setting?.effect !== "replace") return adapter;
  const path = disk.resolve(context.setting.files[0] ?? "");
  const found = mayHoldOutput(path) ? disk.read(path) : undefined;
  // A broken file is reported if there is something to write to it.
  const names =
    found &&
    valueAt(
      catchFailure(() => readConfig(decodeText(found.bytes), path)),
      context.setting.key,
    );
  const files = [names ?? []].flat().map(String);
  if (!files.includes(COMMON_FILE)) return adapter;
  return { ...adapter, contextFile: COMMON_FILE, context: { ...context, kinds: [{ ...kind, files }] } };
}

function chooseTargets(
  args: SyncArgs,
  known: Adapter[],
  manifest: Manifest,
  top: InstructionFolder,
  ctx: Context,
): Record<"selected" | "dropped" | "adapters", Adapter[]> {
  const [named, dropped] = [namedTargets(args.target, known), namedTargets(args.drop, known)];
  manifest.dropped.push(...dropped.map(({ name }) => name));
  manifest.targets = manifest.targets.filter((target) => !dropped.some(({ name }) => name === target));
  const selected = named.length > 0 ? named : defaultTargets(known, manifest, args.user ? "user" : "project", ctx);
  const adapters = known.filter((adapter) => selected.includes(adapter) || manifest.targets.includes(adapter.name));
  for (const adapter of [...adapters, ...dropped]) requireSafeAdapter(adapter, ctx);
  const adjusted = new Map([...adapters, ...dropped].map((each) => [each, withCommonFile(each, top, adapters)]));
  const adjust = (some: Adapter[]): Adapter[] => some.map((each) => adjusted.get(each) ?? each);
  return { selected: adjust(selected), dropped: adjust(dropped), adapters: adjust(adapters) };
}

/** One person's own CLAUDE.local.md would hide from Claude Code the AGENTS.md that it relies on. */
function unhideCommonFile(bridges: Bridges, isReliedOn: boolean, { disk, isLocal }: Plan): void {
  if (!mayHoldOutput(disk.resolve(PERSONAL_FILE)) || !disk.read(PERSONAL_FILE) || !isLocal(PERSONAL_FILE)) return;
  bridges.blocks.set(PERSONAL_FILE, isReliedOn ? `@${COMMON_FILE}` : "");
}

/** Compares what the sources want with the disk and the manifest. It writes nothing. */
export function planSync(args: SyncArgs, scan: Scan, isLocal: LocalTest, disk: Disk, ctx: Context): SyncOutcome {
  const { sources, settings, problems } = scan;
  requireRealFolder(SYNC_MANIFEST, disk);
  const before = disk.read(SYNC_MANIFEST);
  const manifest = parseManifest(before ? decodeText(before.bytes) : "");
  const folders = args.user ? [] : findInstructions(disk, isLocal);
  const [top = NO_FOLDER] = folders;
  const known = args.user ? userAdapters() : loadAdapters(ctx).map((adapter) => withConfiguredNames(adapter, disk));
  namedTargets(args.target, known);
  if (!before) requireSources(args, scan, folders);
  const { selected, dropped, adapters } = chooseTargets(args, known, manifest, top, ctx);
  manifest.kept = stillKept(manifest.kept, known, disk);
  const kept = [...manifest.kept, ...repeatedRules(sources.rules, adapters, top)];
  const translation = translate(sources, adapters, {
    ...manifest,
    kept,
    isLocal,
    resolve: (path) => disk.resolve(path),
  });
  const entries = translateSettings(settings, adapters, isLocal, translation.losses);
  const hasRules = adapters.some(
    ({ name, contextFile }) => contextFile === COMMON_FILE && translation.blocks.get(name),
  );
  const bridges = planBridges(folders, adapters, hasRules);
  for (const adapter of adapters) {
    const unhiding = args.user && translation.blocks.get(adapter.name) ? unhidingEntries(adapter, disk) : [];
    entries.get(adapter.name)?.push(...(bridges.entries.get(adapter.name) ?? unhiding));
  }
  const pending = Object.entries(readJournal("pending", ctx)?.steps ?? {});
  const grants = grantsIn(settings);
  const plan: Plan = {
    disk,
    force: args.force,
    selected,
    dropped,
    unread: problems.map(({ details }) => details.place?.file ?? "instructions"),
    isLocal,
    manifest,
    unfinished: new Map(pending.map(([path, { after }]) => [path, after ?? ""])),
    mayGrant: !Object.keys(grants)[0] || (args.user ? isPerson(ctx.env) : trustState(grants, ctx) === "approved"),
    changes: [],
    conflicts: [],
    released: [],
    waiting: new Set(),
    unchanged: 0,
  };
  const hasCommon = hasRules || top.files[0]?.name === COMMON_FILE;
  if (!args.user)
    unhideCommonFile(bridges, hasCommon && adapters.some((each) => reliesOnFallback(each, folders)), plan);
  planFiles(plan, translation.files, adapters);
  planBlocks(plan, translation, adapters, bridges, folders);
  planServers(plan, translation, adapters);
  planGuards(plan, translation.guarded);
  planSettings(plan, entries);
  for (const [usual, place] of manifest.places)
    if (!manifest.files.has(disk.resolve(String(place)))) manifest.places.delete(usual);
  const after = Buffer.from(formatManifest({ ...manifest, targets: adapters.map(({ name }) => name) }));
  if (!before || digestOf(before.bytes) !== digestOf(after)) plan.changes.push({ path: SYNC_MANIFEST, before, after });
  const targets = selected.map(({ name }) => name);
  const steps = selected.filter(({ name }) => translation.guarded.has(name)).map(guardStep);
  return {
    ...plan,
    targets,
    loading: args.user ? undefined : loadingOf(plan, sources.skills, [...bridges.origins.values()], ctx),
    origins: bridges.origins,
    strays: leftBehind(plan, adapters),
    steps: plan.waiting.size > 0 ? [...steps, waitingStep([...plan.waiting], args.user)] : steps,
    losses: translation.losses.filter(({ target }) => targets.includes(target)),
  };
}
