import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import type { Directive, DirectiveHandler, Feature } from "../../core/definitions.ts";
import { alteredFeature } from "../../core/lazy-feature.ts";
import { findWorkspace, workspaceHash } from "../../core/workspace.ts";
import { VAULT } from "../../memory/notes/settings.ts";
import { isFolder, isInside, realPath } from "../../system/files.ts";
import { HOOKS } from "./settings.ts";

/** What a directive that starts late still gets, which is enough for one that only reads. */
const GRACE_MS = 250;
/** Added to the deadline for computing, so that quick directives still run after a slow one has used all the time. */
const COMPUTING_GRACE_MS = 750;

/** A plain `Error`, since `fallback=` or a masking rule would handle a `Failure`, and their result would be cached. */
function lateness(): Error {
  return new Error("it did not finish before the hook's deadline. Cache it, or raise `assistant.hook_deadline_ms`.");
}

/** Each directive fails alone at the deadline, so that the rest of the context still arrives. */
function bounded(directive: Directive, remainingMs: () => number): Directive {
  const load = async (): Promise<DirectiveHandler> => {
    const handler = await directive.load();
    return (args, ctx, call) => {
      const mayWait = directive.effects.some((effect) => effect !== "read" && effect !== "write");
      if (mayWait && remainingMs() <= 0) throw lateness();
      const result = handler(args, ctx, call);
      if (!(result instanceof Promise)) return result;
      return new Promise((resolve, reject) => {
        const timer = setTimeout(() => reject(lateness()), Math.max(remainingMs(), GRACE_MS));
        result.then(resolve, reject).finally(() => clearTimeout(timer));
      });
    };
  };
  // One that renders other sources ends when their directives do.
  return directive.nests ? directive : { ...directive, load };
}

export function isInProject(path: string, ctx: Context): boolean {
  const real = realPath(path);
  return isInside(ctx.workspace, real) && !isInside(realPath(ctx.stateDir), real);
}

/** The current folder, or the top of the workspace when that lies elsewhere. */
export function startingFolder({ host, workspace }: Context): string {
  const here = realPath(host.cwd);
  return isInside(workspace, here) ? here : workspace;
}

/**
 * The context that a hook works in: the workspace around `folder`, with a deadline on every directive, and with
 * whatever can be rebuilt kept out of the project. Listeners write where the config says, so it has only those of
 * `queue-opened`, which write in the state folder alone.
 */
export function hookContext(outer: Context, folder: string | undefined): Context {
  const startedAt = performance.now();
  const cwd = folder !== undefined && isFolder(outer.path(folder)) ? outer.path(folder) : outer.host.cwd;
  const remainingMs = (): number => startedAt + ctx.setting(HOOKS.deadline) - performance.now();
  const features: Feature[] = outer.features.map((feature) =>
    alteredFeature(feature, () => ({
      listeners: feature.listeners?.filter(({ event }) => event === "queue-opened"),
      directives: feature.directives?.map((directive) => bounded(directive, remainingMs)),
    })),
  );
  const workspace = outer.namedWorkspace ?? findWorkspace(cwd, outer.home, outer.stateDir);
  const checkDeadline = (expectedMs: number = 0): void => {
    if (remainingMs() + COMPUTING_GRACE_MS < expectedMs) throw lateness();
  };
  const ctx: Context = outer.derive({ host: { cwd: realPath(cwd), checkDeadline }, features, workspace });
  const cache = join(ctx.stateDir, "cache");
  if (isInProject(ctx.setting(CORE.cacheDir), ctx)) ctx.config.override(CORE.cacheDir, cache);
  if (isInProject(ctx.setting(VAULT.indexPath) ?? ctx.setting(CORE.memoryStore), ctx)) {
    ctx.config.override(VAULT.indexPath, join(cache, `vault-${workspaceHash(workspace)}.index`));
  }
  return ctx;
}
