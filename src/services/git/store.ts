import type { Context } from "../../core/context.ts";
import { displayPath } from "../../core/workspace.ts";
import { Failure } from "../../system/failure.ts";
import { isInside } from "../../system/files.ts";
import { type Head, isCommitId, type Repository, readHeadFromFiles } from "./repository.ts";
import type { GitArguments, GitResult } from "./run-git.ts";
import type { Status } from "./status.ts";

export { findRepository, type Head, type Repository } from "./repository.ts";

export interface Commit {
  id: string;
  /** The author's own day, as `2026-05-18`. */
  day: string;
  subject: string;
}

/** How HEAD stands to an earlier commit: `added` commits are new, and `dropped` ones are no longer under it. */
export type Distance = { added: number; dropped: number } | "gone";

const SHORT_ID_LENGTH = 7;

export function shortId(commit: string): string {
  return commit.slice(0, SHORT_ID_LENGTH);
}

/** Loaded on first need, since most callers get by on git's files. */
async function runGit(repository: Repository, args: GitArguments, ctx: Context): Promise<GitResult> {
  return (await import("./run-git.ts")).runGit(repository, args, ctx);
}

async function requireSuccess(result: GitResult): Promise<GitResult> {
  if (result.exitCode === 0) return result;
  throw (await import("./run-git.ts")).gitFailure(result);
}

/** For questions whose answer is optional: git may be absent, or refuse the repository. */
function tryGit(repository: Repository, args: GitArguments, ctx: Context): Promise<GitResult | undefined> {
  return runGit(repository, args, ctx).catch((error) => {
    if (error instanceof Failure) return undefined;
    throw error;
  });
}

/** Starts git only when the files cannot tell. Empty when git cannot either. */
export async function readHead(repository: Repository, ctx: Context): Promise<Head> {
  const fromFiles = readHeadFromFiles(repository);
  if (fromFiles) return fromFiles;
  const [ref, commit] = await Promise.all([
    tryGit(repository, ["symbolic-ref", "--quiet", "HEAD"], ctx),
    tryGit(repository, ["rev-parse", "--quiet", "--verify", "HEAD"], ctx),
  ]);
  return {
    branch: ref?.stdout.trim().replace(/^refs\/heads\//, "") || undefined,
    commit: commit?.stdout.trim() || undefined,
  };
}

/** `leaveOut` holds absolute paths. A folder with nothing else new in it is left out with them. */
export async function readStatus(repository: Repository, leaveOut: readonly string[], ctx: Context): Promise<Status> {
  const excluded = leaveOut
    .filter((path) => isInside(repository.workTree, path))
    .map((path) => `:(exclude,literal)${displayPath(path, repository.workTree)}`);
  const flags = ["--porcelain=v2", "--branch", "--ahead-behind", "--untracked-files=normal", "-z"];
  const ask = (renames: string): Promise<GitResult> =>
    runGit(repository, ["status", ...flags, renames, "--", ...excluded], ctx);
  const first = await ask("--renames");
  // Finding renames reads old contents, which a partial clone may not hold.
  const { stdout, truncated } = await requireSuccess(first.exitCode === 0 ? first : await ask("--no-renames"));
  return (await import("./status.ts")).parseStatus(stdout, truncated);
}

/** Newest first, without merges, whose subjects say little. `range` is a commit id, or two with `..` between them. */
export async function readCommits(
  repository: Repository,
  range: string,
  limit: number,
  ctx: Context,
): Promise<Commit[]> {
  if (limit === 0 || !range.split("..").every(isCommitId)) return [];
  const flags = [`--max-count=${limit}`, "--no-merges", "--date=short", "--format=%H %ad %s", "-z"];
  const { stdout } = await requireSuccess(await runGit(repository, ["log", ...flags, range, "--"], ctx));
  return stdout
    .split("\0")
    .filter(Boolean)
    .map((entry) => {
      const [id = "", day = "", ...words] = entry.split(" ");
      return { id, day, subject: words.join(" ") };
    });
}

/** Undefined when git cannot be asked. */
export async function distanceFrom(
  repository: Repository,
  commit: string,
  ctx: Context,
): Promise<Distance | undefined> {
  if (!/^[0-9a-f]{4,64}$/i.test(commit)) return undefined;
  const result = await tryGit(repository, ["rev-list", "--left-right", "--count", `${commit}...HEAD`, "--"], ctx);
  if (result?.exitCode !== 0)
    return /symmetric difference|bad (?:revision|object)/.test(result?.stderr ?? "") ? "gone" : undefined;
  const [dropped = 0, added = 0] = result.stdout.split("\t").map(Number);
  return { added, dropped };
}
