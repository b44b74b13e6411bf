import type { Context } from "../../core/context.ts";
import { confinedPath } from "../../core/gates.ts";
import { expandPath } from "../../core/workspace.ts";
import { exists } from "../../system/files.ts";
import { soundRenders } from "./pack.ts";

export const DEFAULT_PACK = ".perseus/pack.yaml";

export interface RenderTarget {
  name: string;
  /** Absolute, as is `output`. Links are checked and left unresolved. */
  source: string;
  output: string;
  assistant: string | undefined;
  /** The result goes between two marker comments, and the rest of the file is left alone. */
  block: boolean;
  /** The most bytes that the result may take. */
  budget: number | undefined;
}

/** A relative `manifest` starts at `--workspace` when that is given, and otherwise at the current folder if it is there. */
export function packPath(ctx: Context, manifest?: string): string {
  if (manifest === undefined) return confinedPath(DEFAULT_PACK, ctx.workspace, ctx);
  const nearby = ctx.path(manifest);
  return !ctx.namedWorkspace && exists(nearby) ? nearby : expandPath(manifest, ctx.workspace, ctx.home);
}

/** Undefined when the workspace has no pack. An invalid pack, or a missing `manifest`, is a failure. */
export function readRenderTargets(ctx: Context, manifest?: string): RenderTarget[] | undefined {
  const path = packPath(ctx, manifest);
  if (manifest === undefined && !exists(path)) return undefined;
  const absolute = (typed: string): string => expandPath(typed, ctx.workspace, ctx.home);
  return soundRenders(path, ctx).map(({ name, source, output, assistant, block, budget }) => ({
    name,
    source: absolute(source),
    output: absolute(output),
    assistant,
    block,
    budget,
  }));
}
