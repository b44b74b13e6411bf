import { basename, dirname, join, resolve } from "node:path";
import { ok, type Verdict, warn } from "../../core/checks.ts";
import type { Context } from "../../core/context.ts";
import { configuredHermesHome } from "../../core/hermes-home.ts";
import { withOwnedFiles } from "../../services/owned-files/apply.ts";
import { editFile } from "../../services/owned-files/edit.ts";
import { setAside } from "../../services/owned-files/store.ts";
import { Failure } from "../../system/failure.ts";
import { exists, isLink, realPath } from "../../system/files.ts";
import { setConfigKey } from "../../text/config-edit.ts";
import { plural } from "../../text/markdown.ts";
import { keyName } from "../../text/yaml-repeats.ts";
import { total, WAITING } from "../board/board.ts";
import { KERYX } from "../settings.ts";
import { embeddedCounts } from "./checks.ts";
import { readHermesConfig } from "./config.ts";
import { versionCheck } from "./hermes-checks.ts";
import { boardSlug } from "./kanban.ts";
import { BUNDLE, install, PLUGIN, survey } from "./plugin-files.ts";
import { askHermes, succeeded } from "./program.ts";

export interface SetupOptions {
  dryRun: boolean;
  force: boolean;
  /** Set when the Hermes home was named, and must be remembered. */
  rememberHome: boolean;
  notifyTarget: string | undefined;
}

const FORCE_HINT = "`--force` replaces it and keeps a backup.";

/** A line of the report, worded as planned in a dry run and as done otherwise. */
function step({ dryRun }: SetupOptions, planned: string, done: string, rest: string): Verdict {
  return ok(`${dryRun ? `would ${planned}` : done} ${rest}`);
}

function installFiles(ctx: Context, options: SetupOptions): Verdict[] {
  const results: Verdict[] = [];
  const at = (name: string): string => join(configuredHermesHome(ctx), name);
  const moveAway = (name: string): void => {
    const place = join(realPath(dirname(at(name))), basename(name));
    results.push(
      step(options, "move", "moved", `${at(name)} to ${options.dryRun ? "the saved copies" : setAside(place, ctx)}`),
    );
  };
  const found = survey(ctx);
  if (found.isForeign && !options.force)
    return [warn(`kept ${at(PLUGIN)}, which Perseus did not install. ${FORCE_HINT}`)];
  if (found.isForeign) moveAway(PLUGIN);
  const names: string[] = [];
  for (const { name, state } of found.files) {
    if (state === "changed" && !options.force) results.push(warn(`kept your ${at(name)}. ${FORCE_HINT}`));
    else if (state !== "current") names.push(name);
    if (state !== "changed" || !options.force) continue;
    // A link leads to somebody's checkout, which must stay as it is.
    if (isLink(at(name))) moveAway(name);
    else if (options.dryRun) results.push(ok(`would save a copy of ${at(name)}`));
  }
  for (const [path, copy] of options.dryRun ? [] : install(ctx, found, names))
    results.push(ok(`saved ${path} as ${copy}`));
  const inPlugin = names.filter((name) => name !== BUNDLE).length;
  if (inPlugin > 0) results.push(step(options, "write", "wrote", `${plural(inPlugin, "file")} in ${at(PLUGIN)}`));
  if (names.includes(BUNDLE)) results.push(step(options, "write", "wrote", at(BUNDLE)));
  return results.length > 0 ? results : [ok("the plugin, skills and bundle are up to date")];
}

async function enablePlugin(ctx: Context, options: SetupOptions): Promise<Verdict[]> {
  const { plugin, path } = readHermesConfig(ctx);
  if (plugin === "enabled") return [];
  if (plugin === "disabled" && !options.force)
    return [warn(`left the plugin disabled in ${path}. \`--force\` enables it.`)];
  if (!options.dryRun) succeeded(await askHermes(ctx, ["plugins", "enable", "keryx"]));
  return [step(options, "enable", "enabled", "the plugin")];
}

function editSettings(path: string, edit: (text: string) => string, { dryRun }: SetupOptions, ctx: Context): void {
  // The file's own lock is the one that other commands take to change a setting.
  if (!dryRun) ctx.locked(path, () => editFile(realPath(path), edit, ctx, { private: true }));
}

/** Written in the global config, which outranks `keryx.config.json`. */
function remember(ctx: Context, options: SetupOptions): Verdict[] {
  const { path, known } = ctx.config.global;
  const values = {
    hermes_home: options.rememberHome ? configuredHermesHome(ctx) : undefined,
    notify_target: options.notifyTarget,
  };
  return Object.entries(values).flatMap(([key, value]) => {
    if (value === undefined) return [];
    const place = known.get(`keryx.${key}`)?.at(-1)?.path.map(keyName) ?? ["keryx", key];
    const edit = (text: string): string => setConfigKey(text, place, value, path);
    editSettings(path, edit, options, ctx);
    return [step(options, "set", "set", `\`keryx.${key}\` in ${path}`)];
  });
}

/** `hermes keryx` runs in any folder, so the board that was just made is written where every workspace finds it. */
function writeConfig(ctx: Context, options: SetupOptions): Verdict {
  const named = ctx.host.env.KERYX_CONFIG;
  const path = named ? resolve(ctx.workspace, named) : join(ctx.stateDir, "keryx.config.json");
  const existed = exists(path);
  if (existed && !options.force) return step(options, "keep", "kept", path);
  const values = {
    board: boardSlug(ctx),
    defaultAssignee: ctx.setting(KERYX.assignee),
    hermesBin: ctx.setting(KERYX.hermesBin),
  };
  const edit = (text: string): string =>
    Object.entries(values).reduce((edited, [key, value]) => setConfigKey(edited, [key], value, path), text);
  editSettings(path, edit, options, ctx);
  return existed ? step(options, "update", "updated", path) : step(options, "write", "wrote", path);
}

async function embeddedBoardWarnings(ctx: Context): Promise<Verdict[]> {
  if (ctx.setting(KERYX.backend) === "embedded")
    return [warn("`keryx.backend` is `embedded`, so the inbox stays there. Remove the key to use Hermes.")];
  const open = total(await embeddedCounts(ctx), [...WAITING, "ready", "running"]);
  if (open === 0) return [];
  return [
    warn(`the embedded board keeps ${plural(open, "open card")}. Set \`keryx.backend: embedded\` to reach them.`),
  ];
}

/** The board is made before the plugin is installed, since the plugin's folder is what switches the inbox to Hermes. */
export async function setUp(ctx: Context, options: SetupOptions): Promise<Verdict[]> {
  const slug = boardSlug(ctx);
  const notes = await embeddedBoardWarnings(ctx);
  // A dry run starts no Hermes, which would create its home.
  if (!options.dryRun) {
    const { status, value } = await versionCheck(ctx);
    if (status === "error") throw new Failure(`Hermes ${value}`);
    succeeded(await askHermes(ctx, ["kanban", "boards", "create", slug, "--name", "Keryx"]));
  }
  const board = step(options, "make sure of", "made sure of", `the board ${slug}`);
  const config = [...remember(ctx, options), writeConfig(ctx, options)];
  const files = options.dryRun ? installFiles(ctx, options) : withOwnedFiles(ctx, () => installFiles(ctx, options));
  return [board, ...config, ...files, ...(await enablePlugin(ctx, options)), ...notes];
}
