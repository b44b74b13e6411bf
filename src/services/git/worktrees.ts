import { basename, dirname, join, relative, resolve, sep } from "node:path";
import type { Context } from "../../core/context.ts";
import { exists, listNames, realPath } from "../../system/files.ts";
import { findRepository, type Repository, readGitFile } from "./repository.ts";

/** Git's own name for a linked worktree, which survives a move. The main one has the empty name. */
export function worktreeName({ gitDir, commonDir }: Repository): string {
  return gitDir === commonDir ? "" : basename(gitDir);
}

/** The worktree at `root`, provided that it is still there and still belongs to this repository. */
export function worktreeAt(root: string, { commonDir }: Repository, ctx: Context): Repository | undefined {
  const found = exists(join(root, ".git")) ? findRepository(ctx, realPath(root)) : undefined;
  return found && realPath(found.commonDir) === realPath(commonDir) ? found : undefined;
}

/** Undefined for one that was deleted, and for a main one whose git directory lies elsewhere. */
export function worktreeNamed(name: string, repository: Repository, ctx: Context): Repository | undefined {
  if (name === "") return worktreeAt(dirname(repository.commonDir), repository, ctx);
  const gitDir = join(repository.commonDir, "worktrees", name);
  const link = readGitFile(join(gitDir, "gitdir"));
  const found = link ? worktreeAt(dirname(resolve(gitDir, link)), repository, ctx) : undefined;
  return found && worktreeName(found) === name ? found : undefined;
}

/** The repository's other worktrees, the main one first. Git is not started. */
export function siblingWorktrees(repository: Repository, ctx: Context): Repository[] {
  const folder = join(repository.commonDir, "worktrees");
  return ["", ...(exists(folder) ? listNames(folder).sort() : [])]
    .filter((name) => name !== worktreeName(repository))
    .flatMap((name) => worktreeNamed(name, repository, ctx) ?? []);
}

/** The way from one worktree to another, as in `../shop-login`. */
export function wayToWorktree(from: Repository, to: Repository): string {
  return relative(from.workTree, to.workTree).replaceAll(sep, "/");
}

/** The folders of the linked worktrees as git has noted them, whether or not they are still there. */
export function linkedFolders({ commonDir }: Repository): string[] {
  const folder = join(commonDir, "worktrees");
  return (exists(folder) ? listNames(folder) : []).flatMap((name) => {
    const link = readGitFile(join(folder, name, "gitdir"));
    return link ? [dirname(resolve(folder, name, link))] : [];
  });
}

/** Whether a linked worktree points at a place that no longer knows it, as after its repository was moved. */
export function isStranded(root: string): boolean {
  const pointer = /^gitdir: (.+)/.exec(readGitFile(join(root, ".git")) ?? "")?.[1];
  if (!pointer) return false;
  const gitDir = resolve(root, pointer);
  return resolve(gitDir, readGitFile(join(gitDir, "gitdir")) ?? "") !== join(root, ".git");
}
