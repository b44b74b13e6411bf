// A file for each conversation that waits, so that a hook need not open the board to learn that there is no card.
import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { exists } from "../../system/files.ts";
import { sha256 } from "../../text/scalars.ts";

export function waitsFolder(ctx: Context): string {
  return join(ctx.stateDir, "keryx", "waits");
}

export function waitPath(conversation: string, ctx: Context): string {
  return join(waitsFolder(ctx), `${sha256(conversation).slice(0, 24)}.json`);
}

export function hasWait(conversation: string, ctx: Context): boolean {
  return exists(waitsFolder(ctx)) && exists(waitPath(conversation, ctx));
}
