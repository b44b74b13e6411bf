import { basename, dirname, join } from "node:path";
import { isFolder, listNames } from "../system/files.ts";
import { writtenValue } from "./config-file.ts";
import type { Context } from "./context.ts";
import { resolveSettingPath } from "./setting-paths.ts";
import { textSetting } from "./settings.ts";
import { readTextIfPresent } from "./text-files.ts";

export const HERMES_HOME = textSetting(
  "keryx.hermes_home",
  null,
  "The Hermes home when `HERMES_HOME` is unset; by default `~/.hermes`, or `%LOCALAPPDATA%\\hermes` on Windows. Its active profile stands in for it. It holds policies, so only the global config can set it.",
);

const PROFILES = "profiles";

/** Never from a workspace's config, trusted or not: policies are found through it. */
function namedHome(ctx: Context): string {
  const { env } = ctx.host;
  if (env.HERMES_HOME) return ctx.path(env.HERMES_HOME);
  const written = writtenValue(ctx.config.global, HERMES_HOME)?.value;
  const places = { workspace: ctx.home, stateDir: ctx.stateDir, home: ctx.home };
  if (typeof written === "string") return resolveSettingPath(written, places, env);
  const usual = join(ctx.home, ".hermes");
  // Early releases of Hermes used the same folder on Windows as elsewhere.
  return process.platform === "win32" && env.LOCALAPPDATA && !isFolder(usual)
    ? join(env.LOCALAPPDATA, "hermes")
    : usual;
}

/** Where a plain `hermes` would run: the folder that is named, or that folder's active profile. */
export function configuredHermesHome(ctx: Context): string {
  const named = namedHome(ctx);
  if (basename(dirname(named)) === PROFILES) return named;
  const active = readTextIfPresent(join(named, "active_profile"))?.trim().toLowerCase() ?? "";
  const profile = join(named, PROFILES, active);
  return /^[a-z0-9][\w-]*$/.test(active) && active !== "default" && isFolder(profile) ? profile : named;
}

/** Every home that may hold conversations: the folder that is named, and each of its profiles. */
export function everyHermesHome(ctx: Context): string[] {
  const named = namedHome(ctx);
  const profiles = listNames(join(named, PROFILES)).sort();
  return [named, ...profiles.map((name) => join(named, PROFILES, name))];
}
