// Which paths git tracks, or would track after `git add`.
import { basename, dirname, join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { CommittedTest } from "../../core/definitions.ts";
import { displayPath } from "../../core/workspace.ts";
import { ignoreDependency } from "../../language/invoke.ts";
import { findRepository, type Repository, repositoryAt } from "../../services/git/repository.ts";
import { trackedTest } from "../../services/git/tracked.ts";
import { exists, isFolder, isInside, realPath } from "../../system/files.ts";
import { globalRules, type IgnoreRules, isIgnored, rulesBelow, withOwnRules } from "./ignore-rules.ts";

async function committedIn(repository: Repository, ctx: Context): Promise<CommittedTest> {
  const { workTree } = repository;
  const global = await globalRules(repository, ctx, ignoreDependency);
  const known = new Map<string, IgnoreRules | undefined>();
  /** Undefined when the folder is itself ignored. */
  const rulesIn = (folder: string): IgnoreRules | undefined => {
    if (known.has(folder)) return known.get(folder);
    const name = basename(folder);
    const above = folder === workTree ? [] : rulesIn(dirname(folder));
    const isOut = !above || (folder !== workTree && (name === ".git" || isIgnored(above, name, true)));
    const holds = (entry: string): boolean => exists(join(folder, entry));
    known.set(
      folder,
      isOut ? undefined : withOwnRules(rulesBelow(above, name), folder, holds, global, ignoreDependency),
    );
    return known.get(folder);
  };
  let isTracked: ((path: string) => boolean) | undefined;
  return (path) => {
    if (path === workTree) return true;
    if (!isInside(workTree, path) || basename(path) === ".git") return false;
    const rules = rulesIn(dirname(path));
    if (rules && !isIgnored(rules, basename(path), isFolder(path))) return true;
    isTracked ??= trackedTest(repository, ctx);
    return isTracked(displayPath(path, workTree));
  };
}

/** A repository in the home folder does not claim all that is below it, but it does commit the files that it tracks. */
function homeRepositoryOf(path: string, ctx: Context): Repository | undefined {
  const home = realPath(ctx.home);
  const repository = isInside(home, path) ? repositoryAt(home) : undefined;
  return repository && trackedTest(repository, ctx)(displayPath(path, home)) ? repository : undefined;
}

/** For a real path that git would commit: the test of what else its repository would. Otherwise undefined. */
export async function committedWith(path: string, ctx: Context): Promise<CommittedTest | undefined> {
  const repository = findRepository(ctx, dirname(path)) ?? homeRepositoryOf(path, ctx);
  const isCommitted = repository && (await committedIn(repository, ctx));
  return isCommitted?.(path) ? isCommitted : undefined;
}

/** The same test for the workspace's repository, if it has one. */
export async function committedInWorkspace(ctx: Context): Promise<CommittedTest | undefined> {
  const repository = findRepository(ctx);
  return repository && committedIn(repository, ctx);
}

/** In a repository, but kept out of its commits. */
export async function isIgnoredByGit(path: string, ctx: Context): Promise<boolean> {
  return findRepository(ctx, dirname(path)) !== undefined && (await committedWith(path, ctx)) === undefined;
}
