import { isAbsolute, join, relative } from "node:path";
import type { Context } from "../../core/context.ts";
import { findWorkspace } from "../../core/workspace.ts";
import { realPath } from "../../system/files.ts";
import { findRepository } from "../git/store.ts";
import { siblingWorktrees } from "../git/worktrees.ts";

/** `sibling` is another worktree of this repository, and `unknown` a transcript that names no folder. */
export type Placement = "here" | "sibling" | "elsewhere" | "unknown";

export interface Project {
  /** This workspace, then the same place in each other worktree. */
  roots: string[];
  place(folder: string | undefined): Placement;
}

function siblingRoots(ctx: Context): string[] {
  const repository = findRepository(ctx);
  if (!repository) return [];
  const inside = relative(repository.workTree, ctx.workspace);
  return siblingWorktrees(repository, ctx).map(({ workTree }) => join(workTree, inside));
}

export function currentProject(ctx: Context): Project {
  const roots = [ctx.workspace, ...siblingRoots(ctx)];
  const known = new Map<string, Placement>();
  const locate = (folder: string): Placement => {
    if (!isAbsolute(folder)) return "elsewhere";
    const real = realPath(folder);
    if (!roots.some((root) => real.startsWith(root))) return "elsewhere";
    const index = roots.indexOf(roots.includes(real) ? real : findWorkspace(real, ctx.home, ctx.stateDir));
    return index < 0 ? "elsewhere" : index === 0 ? "here" : "sibling";
  };
  return { roots, place: (folder) => (folder ? known.getOrInsertComputed(folder, locate) : "unknown") };
}
