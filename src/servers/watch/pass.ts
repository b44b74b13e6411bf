import { basename, join } from "node:path";
import { writeFitted } from "../../context/documents/outputs.ts";
import { TargetRenders } from "../../context/documents/target-renders.ts";
import { reportWarnings } from "../../context/documents/warnings.ts";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { displayPath } from "../../core/workspace.ts";
import type { Rendering } from "../../language/render.ts";
import { indexPath } from "../../memory/notes/note-index.ts";
import { describeError } from "../../system/failure.ts";
import { isInside } from "../../system/files.ts";
import { isTemporaryName } from "../../system/writes.ts";
import { askGit, type GitState, type GitUse } from "./git-state.ts";
import { Inputs } from "./inputs.ts";
import { WATCH } from "./settings.ts";
import { heartbeatFolder } from "./store.ts";
import { chooseTargets, type WatchArgs, type WatchTarget } from "./targets.ts";

/** One render of every target, and what to follow until the next. */
export interface Pass {
  inputs: Inputs;
  outputs: string[];
  /** Each output that changed, with its source. */
  written: string[];
  errors: string[];
  /** Undefined when the config cannot be read. */
  intervalSeconds?: number;
  gitUse: GitUse;
  git?: GitState;
}

/** What a render writes besides its outputs: caches, the context-diff baseline, indexes, locks and records. */
function ownFiles(ctx: Context): (path: string) => boolean {
  const folders = [heartbeatFolder(ctx), join(ctx.stateDir, "outputs"), join(ctx.stateDir, "locks")];
  const cache = ctx.setting(CORE.cacheDir);
  const index = indexPath(ctx);
  // A cache may be set to a folder that also holds sources, where only its own kinds of file are left out.
  const isCached = (path: string): boolean =>
    isInside(cache, path) &&
    !/\.(?:md|ya?ml)$/i.test(path) &&
    (cache !== ctx.workspace || /[0-9a-f]{16}\.\w+$/.test(path));
  return (path) =>
    path.startsWith(index) ||
    isTemporaryName(basename(path)) ||
    isCached(path) ||
    folders.some((folder) => isInside(folder, path));
}

async function deliver(target: WatchTarget, { text, directives }: Rendering, pass: Pass, ctx: Context): Promise<void> {
  for (const record of directives.filter(({ status }) => status !== "personal")) {
    if (record.directive === "@git") pass.gitUse.own = true;
    if (record.directive === "@worktrees") pass.gitUse.siblings = true;
  }
  reportWarnings(directives, ctx);
  const shown = (path: string): string => displayPath(path, ctx.workspace);
  const { changed } = await writeFitted(text, target, ctx);
  pass.inputs.delivered.add(target.output);
  if (changed) pass.written.push(`${shown(target.source)} -> ${shown(target.output)}`);
}

async function renderAll(targets: readonly WatchTarget[], pass: Pass, ctx: Context): Promise<void> {
  const renders = new TargetRenders(targets, ctx, { isPathChecked: true });
  for (const target of targets) {
    try {
      await deliver(target, await renders.of(target), pass, ctx);
    } catch (error) {
      pass.errors.push(describeError(error));
    }
  }
  if (pass.written.length > 0) renders.reportWithheld();
}

/** It never throws, and what a failed pass read is followed too, so that mending the fault starts the next. */
export async function runPass(args: WatchArgs, ctx: Context, previous?: Pass): Promise<Pass> {
  const inputs = new Inputs();
  const pass: Pass = { inputs, outputs: [], written: [], errors: [], gitUse: { own: false, siblings: false } };
  let isOwn = (_path: string): boolean => false;
  try {
    const targets = await inputs.record(async () => {
      pass.intervalSeconds = ctx.setting(WATCH.interval);
      isOwn = ownFiles(ctx);
      return chooseTargets(args, ctx);
    });
    pass.outputs = targets.map(({ output }) => output);
    for (const output of pass.outputs) inputs.outputs.add(output);
    // Git is asked before the render, so that a change made during it still starts another pass.
    const asked = previous?.gitUse ?? { own: true, siblings: false };
    const git = asked.own || asked.siblings ? await askGit(asked, pass.outputs, ctx) : undefined;
    await inputs.record(() => renderAll(targets, pass, ctx));
    if (pass.gitUse.own || pass.gitUse.siblings) pass.git = git ?? { digest: "", askAgainAt: 0 };
  } catch (error) {
    pass.errors.push(describeError(error));
  }
  inputs.settle(isOwn);
  return pass;
}
