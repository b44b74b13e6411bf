import type { Context } from "../../core/context.ts";
import { confinedPath } from "../../core/gates.ts";
import { expandPath } from "../../core/workspace.ts";
import { exists } from "../../system/files.ts";
import { type RenderTarget, validRenders } from "./pack.ts";

export const DEFAULT_PACK = ".perseus/pack.yaml";

/** A relative `manifest` starts at `--workspace` when that is given, and otherwise at the current folder if it is there. */
export function packPath(ctx: Context, manifest?: string): string {
  if (manifest === undefined) return confinedPath(DEFAULT_PACK, ctx.workspace, ctx);
  const nearby = ctx.path(manifest);
  return !ctx.namedWorkspace && exists(nearby) ? nearby : expandPath(manifest, ctx.workspace, ctx.home);
}

/** With absolute paths, links unresolved. Undefined with no pack; an invalid one, or a missing `manifest`, fails. */
export function readRenderTargets(ctx: Context, manifest?: string): RenderTarget[] | undefined {
  const path = packPath(ctx, manifest);
  if (manifest === undefined && !exists(path)) return undefined;
  const absolute = (typed: string): string => expandPath(typed, ctx.workspace, ctx.home);
  return validRenders(path, ctx).map(({ sourceExists: _, ...target }) => ({
    ...target,
    source: absolute(target.source),
    output: absolute(target.output),
  }));
}
