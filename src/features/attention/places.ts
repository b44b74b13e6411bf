import { join } from "node:path";
import { writtenValue } from "../../core/config-file.ts";
import type { Context } from "../../core/context.ts";
import { hermesHome as homeOfHermes } from "../../core/hermes-home.ts";
import { expandPath } from "../../core/workspace.ts";
import { exists } from "../../system/files.ts";
import { KERYX } from "./settings.ts";

export function keryxFolder(ctx: Context): string {
  return join(ctx.stateDir, "keryx");
}

export function embeddedBoardPath(ctx: Context): string {
  return join(keryxFolder(ctx), "board.db");
}

/** Never from a workspace's config, trusted or not: policies are found through it. */
export function hermesHome(ctx: Context): string {
  const written = writtenValue(ctx.config.global, KERYX.hermesHome)?.value;
  return homeOfHermes(ctx, typeof written === "string" ? expandPath(written, ctx.home, ctx.home) : undefined);
}

export function usesHermes(ctx: Context): boolean {
  const backend = ctx.setting(KERYX.backend);
  return backend === "auto" ? exists(join(hermesHome(ctx), "plugins", "keryx")) : backend === "hermes";
}
