import { dirname, isAbsolute, join, relative } from "node:path";
import type { Context } from "../../core/context.ts";
import { repositoryAround } from "../../core/repository.ts";
import { expandPath, findWorkspace } from "../../core/workspace.ts";
import { isInside, realPath } from "../../system/files.ts";
import { findRepository } from "../git/store.ts";
import { siblingWorktrees } from "../git/worktrees.ts";
import { TRANSCRIPTS } from "./settings.ts";
import { isDuring, lastPathOf, type Stay, staysOf } from "./stays.ts";

/** `sibling` is another worktree of this repository, and `unknown` a transcript that names no folder. */
export type Placement = "here" | "sibling" | "elsewhere" | "unknown";

export interface Place {
  placement: Placement;
  /** Where the conversation's folder is now, if its repository has moved. */
  folder: string | undefined;
  /** The path that its workspace had at the time, or for another project's, its folder. */
  root: string | undefined;
}

function siblingRoots(ctx: Context): string[] {
  const repository = findRepository(ctx);
  if (!repository) return [];
  const inside = relative(repository.workTree, ctx.workspace);
  return siblingWorktrees(repository, ctx).map(({ workTree }) => join(workTree, inside));
}

function isListed(folder: string, ctx: Context): boolean {
  const listed = ctx.setting(TRANSCRIPTS.excluded);
  return listed.some((written) => isInside(realPath(expandPath(written, ctx.workspace, ctx.home)), folder));
}

/** This workspace and the same place in each other worktree, with the paths that each had before. */
export class Project {
  /** `now` is where the workspace of a stay is today. */
  readonly stays: (Stay & { now: string })[];
  private readonly realPaths = new Map<string, string>();
  private readonly workspaces = new Map<string, string>();
  private readonly exclusions = new Map<string, boolean>();

  constructor(private readonly ctx: Context) {
    const members = [ctx, ...siblingRoots(ctx).map((root) => ctx.inWorkspace(root))];
    this.stays = members.flatMap((member) => staysOf(member).map((stay) => ({ ...stay, now: member.workspace })));
  }

  get roots(): string[] {
    return [...new Set(this.stays.map(({ path }) => path))];
  }

  /** Of a conversation that began in `folder` at `time`. */
  place(folder: string | undefined, time: number): Place {
    if (!folder) return { placement: "unknown", folder: undefined, root: undefined };
    const elsewhere: Place = { placement: "elsewhere", folder, root: folder };
    if (!isAbsolute(folder)) return elsewhere;
    const real = this.realPaths.getOrInsertComputed(folder, () => realPath(folder));
    for (const stay of this.stays) {
      // The old path may now be a link to the new one.
      const spelled = [real, folder].find((path) => path.startsWith(stay.path) && isInside(stay.path, path));
      if (!spelled || !isDuring(stay, time)) continue;
      const moved = join(stay.now, relative(stay.path, spelled));
      if (moved !== stay.now && this.workspaceOf(moved) !== stay.now) continue;
      const placement = stay.now === this.ctx.workspace ? "here" : "sibling";
      return { placement, folder: stay.path === stay.now ? folder : moved, root: stay.path };
    }
    return elsewhere;
  }

  /** Whether `assistant.exclude_projects` names its project: here, in its own config or in its main worktree's. */
  excludes({ placement, folder }: Place, time: number): boolean {
    if (!folder || !isAbsolute(folder)) return false;
    const paths = placement === "elsewhere" ? [folder, lastPathOf(folder, time, this.ctx)] : [folder];
    return paths.some((path) => this.exclusions.getOrInsertComputed(path, () => this.isExcluded(realPath(path))));
  }

  private isExcluded(folder: string): boolean {
    const { ctx } = this;
    const repository = repositoryAround(folder, ctx.home, ctx.env);
    const isLinked = repository && repository.gitDir !== repository.commonDir;
    const inMain = isLinked ? [join(dirname(repository.commonDir), relative(repository.workTree, folder))] : [];
    return [folder, ...inMain].some((path) => {
      const workspace = this.workspaceOf(path);
      // Warnings about another project's settings would be noise.
      const own = (): Context => ctx.derive({ host: { stderr() {} }, workspace });
      return isListed(path, ctx) || (workspace !== ctx.workspace && isListed(path, own()));
    });
  }

  private workspaceOf(folder: string): string {
    return this.workspaces.getOrInsertComputed(folder, () => findWorkspace(folder, this.ctx.home, this.ctx.stateDir));
  }
}
