// The git commands that write. They touch only worktrees and branches that Perseus made.

import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { removeFile } from "../../system/writes.ts";
import type { Repository } from "./repository.ts";
import {
  filterOverrides,
  type GitResult,
  gitFailure,
  localFilters,
  readConfigKeys,
  spawnGit,
  succeeded,
} from "./run-git.ts";
import { readHead } from "./store.ts";

const TIMEOUT_MS = 600_000;
const OVERRIDES = ["gc.auto=0", "maintenance.auto=false", "rerere.enabled=false", "merge.autoStash=false"];
const IDENTITY = { "user.name": "Perseus", "user.email": "perseus@localhost" };
const PATHS_PER_CALL = 100;
const UNSIGNED = ["--quiet", "--no-verify", "--no-gpg-sign"];
const MERGE_FLAGS = ["--ff", "--no-edit", "--no-stat", "--no-verify-signatures", "--no-overwrite-ignore"];

/** Git fails on a worktree that is half added or half removed, so those commands take turns. */
let worktreeTurn: Promise<unknown> = Promise.resolve();

function inTurn(repository: Repository, words: string[], ctx: Context): Promise<GitResult> {
  const result = worktreeTurn.then(() => spawnGit(repository, words, ctx, TIMEOUT_MS));
  worktreeTurn = result.catch(() => {});
  return result;
}

/** The harmless value that overrides a key of the repository's git config which could name a program. */
function neutral(key: string): string | undefined {
  if (/^merge\..+\.driver$/s.test(key)) return `${key}=git merge-file %A %O %B`;
  if (/^branch\..+\.mergeoptions$/s.test(key)) return `${key}=`;
  return /^hook\..+\.command$/s.test(key) ? key.replace(/command$/, "enabled=false") : undefined;
}

async function overridesFor(repository: Repository, ctx: Context): Promise<string[]> {
  const keys = await readConfigKeys(repository, ctx);
  const pairs = [...OVERRIDES];
  for (const { key, isLocal } of keys) {
    const pair = isLocal ? neutral(key) : undefined;
    if (pair && /[=\ufffd]/.test(key)) {
      throw new Failure("the repository's git config names a program under a key that cannot be turned off", {
        hint: "Rename its section without `=`, in UTF-8.",
      });
    }
    if (pair) pairs.push(pair);
  }
  for (const [key, value] of Object.entries(IDENTITY))
    if (!keys.some((entry) => entry.key === key)) pairs.push(`${key}=${value}`);
  return [...pairs.flatMap((pair) => ["-c", pair]), ...filterOverrides(keys)];
}

/** Whether a file may be committed only through a filter, and that filter does not run here. */
async function isFilterMissed(name: string, tree: Repository, ctx: Context): Promise<boolean> {
  const [keys, section] = [await readConfigKeys(tree, ctx), `filter.${name}`];
  // In a clone that was never unlocked, only its name tells that a filter encrypts.
  if (!keys.some(({ key }) => key.startsWith(`${section}.`))) return /crypt/i.test(name);
  if (!localFilters(keys).has(section)) return false;
  const words = ["config", "--type=bool", "--default=false", "--get", `${section}.required`];
  return succeeded(await spawnGit(tree, words, ctx)).trim() === "true";
}

/** Commits by branch name, for the branches under `prefix`. With `unmergedInto`, only those that it lacks. */
export async function listBranches(
  repository: Repository,
  prefix: string,
  ctx: Context,
  unmergedInto?: string,
): Promise<Map<string, string>> {
  const filter = unmergedInto ? [`--no-merged=${unmergedInto}`] : [];
  const words = ["for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", ...filter, `refs/heads/${prefix}`];
  const lines = succeeded(await spawnGit(repository, words, ctx)).split("\n");
  return new Map(lines.filter(Boolean).map((line) => line.split(" ") as [string, string]));
}

/** Those of the commits that none of the others contains. */
export async function independentCommits(repository: Repository, commits: string[], ctx: Context): Promise<string[]> {
  if (commits.length < 2) return commits;
  return succeeded(await spawnGit(repository, ["merge-base", "--independent", ...commits], ctx))
    .trim()
    .split("\n");
}

/** It stays empty until `checkOut`, which reads the config as the new worktree sees it. `start` makes the branch. */
export async function addWorktree(
  repository: Repository,
  folder: string,
  branch: string,
  start: string | undefined,
  ctx: Context,
): Promise<void> {
  const where = start ? ["--no-track", "-b", branch, folder, start] : [folder, branch];
  succeeded(await inTurn(repository, ["worktree", "add", "--quiet", "--no-checkout", ...where], ctx));
}

/** Only for a worktree that is known to hold no work. There need not be one. */
export async function dropWorktree(repository: Repository, folder: string, ctx: Context): Promise<void> {
  await inTurn(repository, ["worktree", "remove", "--force", "--force", folder], ctx);
}

/** A worktree of ours and its branch. The config is read once, so take a new one after another program has run there. */
export class BranchWork {
  private overrides: string[] | undefined;

  constructor(
    private readonly tree: Repository,
    private readonly branch: string,
    private readonly ctx: Context,
  ) {}

  private async git(...words: string[]): Promise<GitResult> {
    this.overrides ??= await overridesFor(this.tree, this.ctx);
    return spawnGit(this.tree, [...this.overrides, ...words], this.ctx, TIMEOUT_MS);
  }

  async checkOut(): Promise<void> {
    succeeded(await this.git("reset", "--quiet", "--hard", "--no-recurse-submodules"));
  }

  /** Removes git's lock files. Call it only when whatever last ran in this worktree is known to be dead. */
  clearLocks(): void {
    for (const name of ["index.lock", "HEAD.lock", "ORIG_HEAD.lock"]) removeFile(join(this.tree.gitDir, name));
    removeFile(join(this.tree.commonDir, "refs", "heads", `${this.branch}.lock`));
  }

  /** Gives the files in conflict, having then changed nothing. */
  async merge(commit: string, message: string, strategy: "recursive" | "ours" = "recursive"): Promise<string[]> {
    const result = await this.git(
      "merge",
      ...UNSIGNED,
      `--strategy=${strategy}`,
      ...MERGE_FLAGS,
      "-m",
      message,
      commit,
    );
    if (result.exitCode === 0) return [];
    const entries = succeeded(await this.git("ls-files", "--unmerged", "-z"))
      .split("\0")
      .filter(Boolean);
    if (entries.length === 0) throw gitFailure(result);
    succeeded(await this.git("merge", "--abort"));
    return [...new Set(entries.map((entry) => entry.slice(entry.indexOf("\t") + 1)))];
  }

  /** The new and changed files that have a filter, by its name. */
  private async filteredChanges(): Promise<Map<string, string[]>> {
    const flags = ["-z", "--modified", "--others", "--exclude-standard"];
    const paths = succeeded(await this.git("ls-files", ...flags, "--", ".", ":(exclude,attr:!filter)"))
      .split("\0")
      .filter((path) => path !== "" && exists(join(this.tree.workTree, path)));
    const byFilter = new Map<string, string[]>();
    for (let start = 0; start < paths.length; start += PATHS_PER_CALL) {
      const answer = await this.git("check-attr", "-z", "filter", "--", ...paths.slice(start, start + PATHS_PER_CALL));
      for (const [, path = "", name = ""] of succeeded(answer).matchAll(/([^\0]*)\0filter\0([^\0]*)\0/g)) {
        byFilter.getOrInsert(name, []).push(path);
      }
    }
    return byFilter;
  }

  /** Asked before anything is staged, since staging alone puts a file's clear text among git's objects. */
  private async requireNoMissedFilter(): Promise<void> {
    for (const [name, paths] of await this.filteredChanges()) {
      if (!(await isFilterMissed(name, this.tree, this.ctx))) continue;
      const files = `${paths[0]}${paths.length > 1 ? ` and ${paths.length - 1} more` : ""}`;
      const cause = `${files} must pass the git filter ${name}, which Perseus does not run`;
      throw new Failure(`nothing is committed, because ${cause}`, {
        hint: `Commit the work yourself in ${this.tree.workTree}, with that filter set up.`,
      });
    }
  }

  /** Commits the files as they stand. If another branch was checked out, that one is left alone and its commits are kept. */
  async commitAll(message: string): Promise<void> {
    await this.requireNoMissedFilter();
    const head = await readHead(this.tree, this.ctx);
    const hasStrayed = head.branch !== this.branch;
    if (hasStrayed) {
      succeeded(await this.git("symbolic-ref", "HEAD", `refs/heads/${this.branch}`));
      this.overrides = undefined;
    }
    succeeded(await this.git("add", "--all"));
    const staged = await this.git("diff-index", "--cached", "--quiet", "--no-ext-diff", "--no-textconv", "HEAD", "--");
    if (staged.exitCode !== 0) succeeded(await this.git("commit", ...UNSIGNED, "--cleanup=whitespace", "-m", message));
    if (hasStrayed && head.commit) await this.merge(head.commit, message, "ours");
  }

  /** Removes the worktree unless it holds something that no commit does, such as an ignored file. */
  async removeIfSaved(repository: Repository): Promise<boolean> {
    const others = await this.git("ls-files", "--others", "--directory", "--no-empty-directory");
    if (others.exitCode !== 0 || others.stdout !== "") return false;
    const words = [...(this.overrides ?? []), "worktree", "remove", this.tree.workTree];
    return (await inTurn(repository, words, this.ctx)).exitCode === 0;
  }
}
