import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { configuredHermesHome } from "../../core/hermes-home.ts";
import { exists } from "../../system/files.ts";
import { KERYX } from "../settings.ts";

export function keryxFolder(ctx: Context): string {
  return join(ctx.stateDir, "keryx");
}

export function embeddedBoardPath(ctx: Context): string {
  return join(keryxFolder(ctx), "board.db");
}

export function usesHermes(ctx: Context): boolean {
  const backend = ctx.setting(KERYX.backend);
  return backend === "auto" ? exists(join(configuredHermesHome(ctx), "plugins", "keryx")) : backend === "hermes";
}
