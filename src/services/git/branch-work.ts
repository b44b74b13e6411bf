// The git commands that write. All but `fastForward` touch only worktrees and branches that Perseus made.

import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { removeFile } from "../../system/writes.ts";
import { History } from "./history.ts";
import type { Repository } from "./repository.ts";
import { batches, type GitResult, gitFailure, spawnGit, succeeded } from "./run-git.ts";
import { readHead } from "./store.ts";
import { isStranded } from "./worktrees.ts";
import { isFilterMissed, overridesFor } from "./write-overrides.ts";

const TIMEOUT_MS = 600_000;
const UNSIGNED = ["--quiet", "--no-verify", "--no-gpg-sign"];
const MERGE_FLAGS = ["--ff", "--no-edit", "--no-stat", "--no-verify-signatures", "--no-overwrite-ignore"];

/** Git fails on a worktree that is half added or half removed, so those commands take turns. */
let worktreeTurn: Promise<unknown> = Promise.resolve();

function inTurn(repository: Repository, words: string[], ctx: Context): Promise<GitResult> {
  const result = worktreeTurn.then(() => spawnGit(repository, words, ctx, TIMEOUT_MS));
  worktreeTurn = result.catch(() => {});
  return result;
}

/** Commits by branch name, for the branches under `prefix`. */
export async function listBranches(repository: Repository, prefix: string, ctx: Context): Promise<Map<string, string>> {
  const words = ["for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", `refs/heads/${prefix}`];
  const lines = succeeded(await spawnGit(repository, words, ctx)).split("\n");
  return new Map(lines.filter(Boolean).map((line) => line.split(" ") as [string, string]));
}

/** It stays empty until `checkOut`, which reads the config as the new worktree sees it. `start` makes the branch. */
export async function addWorktree(
  repository: Repository,
  folder: string,
  branch: string | undefined,
  start: string | undefined,
  ctx: Context,
): Promise<void> {
  const head = branch === undefined ? ["--detach"] : start ? ["--no-track", "-b", branch] : [];
  const where = [...head, folder, start ?? branch ?? "HEAD"];
  succeeded(await inTurn(repository, ["worktree", "add", "--quiet", "--no-checkout", ...where], ctx));
}

/** Only for a worktree that is known to hold no work. There need not be one. */
export async function dropWorktree(repository: Repository, folder: string, ctx: Context): Promise<void> {
  if (isStranded(folder)) await repairWorktree(repository, folder, ctx);
  await inTurn(repository, ["worktree", "remove", "--force", "--force", folder], ctx);
}

/** Points a worktree at its repository again, after that was moved. */
export async function repairWorktree(repository: Repository, folder: string, ctx: Context): Promise<void> {
  await inTurn(repository, ["worktree", "repair", folder], ctx);
}

/** Files that must stay out of a commit, and the commit since which a worker may have committed them itself. */
interface KeptOut {
  paths: ReadonlySet<string>;
  since?: string;
}

/** A worktree of ours and its branch. The config is read once, so take a new one after another program has run there. */
export class BranchWork {
  private overrides: Promise<string[]> | undefined;

  constructor(
    private readonly tree: Repository,
    private readonly branch: string | undefined,
    private readonly ctx: Context,
  ) {}

  private async spawn(words: string[], more?: Parameters<typeof spawnGit>[4]): Promise<GitResult> {
    this.overrides ??= overridesFor(this.tree, this.ctx);
    return spawnGit(this.tree, [...(await this.overrides), ...words], this.ctx, TIMEOUT_MS, more);
  }

  private git(...words: string[]): Promise<GitResult> {
    return this.spawn(words);
  }

  /** Runs a command on any number of files, which standard input carries. */
  private async gitOn(paths: readonly string[], ...words: string[]): Promise<void> {
    if (paths.length === 0) return;
    const all = ["--literal-pathspecs", ...words, "--pathspec-from-file=-", "--pathspec-file-nul"];
    succeeded(await this.spawn(all, { stdin: paths.join("\0") }));
  }

  async tip(): Promise<string> {
    const { commit } = await readHead(this.tree, this.ctx);
    return commit ?? succeeded(await this.git("rev-parse", "--verify", "HEAD")).trim();
  }

  async listFiles(...flags: string[]): Promise<string[]> {
    const result = await this.git("ls-files", "-z", ...flags);
    if (!result.truncated) return succeeded(result).split("\0").filter(Boolean);
    throw new Failure(`${this.tree.workTree} has too many untracked files to list`, {
      hint: "Have git ignore them, and leave them out of .worktreeinclude.",
    });
  }

  untracked(...flags: string[]): Promise<string[]> {
    return this.listFiles("--others", ...flags);
  }

  async hasEdits(): Promise<boolean> {
    return (
      succeeded(await this.git("status", "--porcelain", "--untracked-files=no", "--ignore-submodules=dirty")) !== ""
    );
  }

  /** Should another branch have been checked out, it is left alone. Gives that branch's commit. */
  private async returnToBranch(): Promise<string | undefined> {
    const head = await readHead(this.tree, this.ctx);
    if (head.branch === this.branch) return undefined;
    const words = this.branch ? ["symbolic-ref", "HEAD", `refs/heads/${this.branch}`] : ["checkout", "-q", "--detach"];
    succeeded(await this.git(...words));
    this.overrides = undefined;
    return head.commit;
  }

  /** Makes the tracked files those of a commit, by default the latest. */
  async checkOut(commit: string = "HEAD"): Promise<void> {
    await this.returnToBranch();
    succeeded(await this.git("reset", "--quiet", "--hard", "--no-recurse-submodules", commit, "--"));
  }

  /** Makes files what they were in a commit, for the next commit to take. */
  restore(paths: readonly string[], commit: string): Promise<void> {
    return this.gitOn(paths, "restore", `--source=${commit}`, "--staged", "--worktree");
  }

  /** A new commit with the files of `like`. No branch moves. */
  async commitLike(like: string, parents: readonly string[], message: string): Promise<string> {
    const flags = ["--no-gpg-sign", ...parents.flatMap((parent) => ["-p", parent]), "-m", message];
    return succeeded(await this.git("commit-tree", ...flags, `${like}^{tree}`)).trim();
  }

  /** Removes git's lock files. Call it only when whatever last ran in this worktree is known to be dead. */
  clearLocks(): void {
    for (const name of ["index.lock", "HEAD.lock", "ORIG_HEAD.lock"]) removeFile(join(this.tree.gitDir, name));
    if (this.branch) removeFile(join(this.tree.commonDir, "refs", "heads", `${this.branch}.lock`));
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
    const entries = await this.listFiles("--unmerged");
    if (entries.length === 0) throw gitFailure(result);
    succeeded(await this.git("merge", "--abort"));
    return [...new Set(entries.map((entry) => entry.slice(entry.indexOf("\t") + 1)))];
  }

  /** Says which of the files need a filter that does not run here. Undefined when none does. */
  private async missedFilter(paths: readonly string[]): Promise<string | undefined> {
    const byFilter = new Map<string, string[]>();
    for (const some of batches(paths)) {
      const answer = await this.git("check-attr", "-z", "filter", "--", ...some);
      for (const [, path = "", name = ""] of succeeded(answer).matchAll(/([^\0]*)\0filter\0([^\0]*)\0/g)) {
        if (name !== "unspecified") byFilter.getOrInsert(name, []).push(path);
      }
    }
    for (const [name, [first, ...others]] of byFilter) {
      if (!(await isFilterMissed(name, this.tree, this.ctx))) continue;
      const files = `${first}${others.length > 0 ? ` and ${others.length} more` : ""}`;
      return `${files} must pass the git filter ${name}, which Perseus does not run`;
    }
    return undefined;
  }

  /** Asked before anything is staged, since staging alone puts a file's clear text among git's objects. */
  private async requireNoMissedFilter(keptOut: ReadonlySet<string>): Promise<void> {
    const flags = ["--modified", "--others", "--exclude-standard", "--", ".", ":(exclude,attr:!filter)"];
    const isWritten = (path: string): boolean => !keptOut.has(path) && exists(join(this.tree.workTree, path));
    const cause = await this.missedFilter((await this.listFiles(...flags)).filter(isWritten));
    if (!cause) return;
    throw new Failure(`nothing is committed, because ${cause}`, {
      hint: `Commit the work yourself in ${this.tree.workTree}, with that filter set up.`,
    });
  }

  /** Stages all but `paths`. True when the worker had committed one of them: its commits are then undone, and its files kept. */
  private async stageWithout({ paths, since }: KeptOut, strayed: string | undefined): Promise<boolean> {
    const tips = strayed ? ["HEAD", strayed] : ["HEAD"];
    const touched = since ? await new History(this.tree, this.ctx).touchedFiles(tips, [since]) : new Set<string>();
    const isUndone = since !== undefined && !touched.isDisjointFrom(paths);
    if (isUndone) succeeded(await this.git("reset", "--quiet", "--soft", since, "--"));
    const index = await this.git("diff-index", "--cached", "--name-only", "--diff-filter=A", "-z", "HEAD", "--");
    const staged = succeeded(index)
      .split("\0")
      .filter((path) => paths.has(path));
    await this.gitOn(staged, "reset", "--quiet", "HEAD");
    succeeded(await this.git("add", "--update"));
    const added = (await this.untracked("--exclude-standard")).filter((path) => !paths.has(path));
    await this.gitOn(added, "add");
    return isUndone;
  }

  /** Commits the files as they stand. If another branch was checked out, that one is left alone and its commits are kept. */
  async commitAll(message: string, keptOut: KeptOut = { paths: new Set() }): Promise<void> {
    await this.requireNoMissedFilter(keptOut.paths);
    let strayed = await this.returnToBranch();
    if (keptOut.paths.size === 0) succeeded(await this.git("add", "--all"));
    else if (await this.stageWithout(keptOut, strayed)) strayed = undefined;
    const staged = await this.git("diff-index", "--cached", "--quiet", "--no-ext-diff", "--no-textconv", "HEAD", "--");
    if (staged.exitCode !== 0) succeeded(await this.git("commit", ...UNSIGNED, "--cleanup=whitespace", "-m", message));
    if (strayed) await this.merge(strayed, message, "ours");
  }

  /** Moves the person's branch and files on to a later commit, which changes `paths`. Git refuses to overwrite uncommitted work. */
  async fastForward(commit: string, paths: readonly string[]): Promise<void> {
    const hint = `Then run this again, or take the result with \`git merge --ff-only ${commit}\`.`;
    const cause = await this.missedFilter(paths);
    if (cause) throw new Failure(cause, { hint: `Take the result with \`git merge --ff-only ${commit}\`.` });
    // A file that was only touched would count as edited.
    await this.git("update-index", "-q", "--ignore-submodules", "--refresh");
    const words = ["merge", "--quiet", ...MERGE_FLAGS, "--ff-only", commit];
    const result = await this.spawn(words, { mustFinish: true });
    if (result.exitCode === 0) return;
    const files = Array.from(result.stderr.matchAll(/^\t(.+)/gm), ([, file]) => file);
    if (files.length === 0) throw gitFailure(result);
    throw new Failure(`it would overwrite your uncommitted ${files.join(", ")}`, {
      hint: `Commit or move that. ${hint}`,
    });
  }

  /** Git refuses while a worktree has the branch checked out. */
  async deleteBranch(name: string): Promise<boolean> {
    return (await this.git("branch", "--quiet", "--delete", "--force", name)).exitCode === 0;
  }

  /** Removes the worktree with all that it holds. */
  async remove(repository: Repository): Promise<boolean> {
    return (await inTurn(repository, ["worktree", "remove", "--force", this.tree.workTree], this.ctx)).exitCode === 0;
  }
}
