import { join } from "node:path";
import { resolveOutput } from "../../context/documents/outputs.ts";
import { readRenderTargets } from "../../context/documents/store.ts";
import { defaultSource, type Target } from "../../context/documents/targets.ts";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import type { ArgsOf } from "../../core/definitions.ts";
import { displayPath, expandPath } from "../../core/workspace.ts";
import { Failure } from "../../system/failure.ts";
import { fileFacts, isFolder, isInside, realPath } from "../../system/files.ts";
import type { watchCommand } from "./feature.ts";

export type WatchArgs = ArgsOf<typeof watchCommand>;

/** Its output has links resolved. */
export type WatchTarget = Target & { output: string };

const DEFAULT_OUTPUT = ".hermes.md";

function named({ source, output }: WatchArgs, ctx: Context): WatchTarget {
  const path = (typed: string): string => expandPath(typed, ctx.namedWorkspace ?? ctx.host.cwd, ctx.home);
  return {
    source: source === undefined ? defaultSource(ctx) : path(source),
    output: output === undefined ? join(ctx.workspace, DEFAULT_OUTPUT) : path(output),
    block: false,
  };
}

function check({ source, output }: WatchTarget, ctx: Context): void {
  const shown = (path: string): string => displayPath(path, ctx.workspace);
  const outside = [source, output].find((path) => !isInside(ctx.workspace, realPath(path)));
  if (outside && !ctx.setting(CORE.allowOutside)) {
    throw new Failure(`${shown(outside)} leads outside the workspace ${ctx.workspace}`, {
      hint: "Name the right one with --workspace, or add --allow-outside-workspace.",
    });
  }
  if (!fileFacts(source)?.isFile()) {
    throw new Failure(`the source file ${shown(source)} is not found`, { hint: "Create it, or correct the path." });
  }
  if (isFolder(output)) throw new Failure(`the output ${shown(output)} is a folder`, { hint: "Name a file." });
}

export function chooseTargets(args: WatchArgs, outer: Context): WatchTarget[] {
  // The flag is for the targets alone, so the directives must not see this context.
  const ctx = args["allow-outside-workspace"] ? outer.fresh() : outer;
  if (ctx !== outer) ctx.config.override(CORE.allowOutside, true);
  const usesPack = args.source === undefined && args.output === undefined;
  const targets = (usesPack && readRenderTargets(ctx, args.manifest)) || [named(args, outer)];
  return targets.map((target) => {
    check(target, ctx);
    const output = resolveOutput(target.output, target.source, ctx, target);
    return { ...target, output, block: target.block || args.block };
  });
}
