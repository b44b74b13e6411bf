import { join } from "node:path";
import { writtenValue } from "./config-file.ts";
import type { Context } from "./context.ts";
import { resolveSettingPath } from "./setting-paths.ts";
import { textSetting } from "./settings.ts";

export const HERMES_HOME = textSetting(
  "keryx.hermes_home",
  null,
  "The Hermes home when `HERMES_HOME` is unset; by default `~/.hermes`. It holds policies, so only the global config can set it.",
);

/** The folder that `HERMES_HOME` names, else `configured`, else `~/.hermes`. */
export function hermesHome(ctx: Context, configured?: string): string {
  const named = ctx.host.env.HERMES_HOME;
  return named ? ctx.path(named) : (configured ?? join(ctx.home, ".hermes"));
}

/** The home that `keryx setup` was given. Never from a workspace's config, trusted or not: policies are found through it. */
export function configuredHermesHome(ctx: Context): string {
  const written = writtenValue(ctx.config.global, HERMES_HOME)?.value;
  const places = { workspace: ctx.home, stateDir: ctx.stateDir, home: ctx.home };
  return hermesHome(ctx, typeof written === "string" ? resolveSettingPath(written, places, ctx.host.env) : undefined);
}
