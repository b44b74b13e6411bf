import { join } from "node:path";
import { writtenValue } from "../../core/config-file.ts";
import type { Context } from "../../core/context.ts";
import { hermesHome as homeOfHermes } from "../../core/hermes-home.ts";
import { resolveSettingPath } from "../../core/setting-paths.ts";
import { exists } from "../../system/files.ts";
import { KERYX } from "../settings.ts";

export function keryxFolder(ctx: Context): string {
  return join(ctx.stateDir, "keryx");
}

export function embeddedBoardPath(ctx: Context): string {
  return join(keryxFolder(ctx), "board.db");
}

/** Never from a workspace's config, trusted or not: policies are found through it. */
export function hermesHome(ctx: Context): string {
  const written = writtenValue(ctx.config.global, KERYX.hermesHome)?.value;
  const places = { workspace: ctx.home, stateDir: ctx.stateDir, home: ctx.home };
  return homeOfHermes(ctx, typeof written === "string" ? resolveSettingPath(written, places, ctx.host.env) : undefined);
}

export function usesHermes(ctx: Context): boolean {
  const backend = ctx.setting(KERYX.backend);
  return backend === "auto" ? exists(join(hermesHome(ctx), "plugins", "keryx")) : backend === "hermes";
}
