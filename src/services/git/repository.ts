import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { type Repository, readGitFile, repositoryAround } from "../../core/repository.ts";
import { exists } from "../../system/files.ts";

export { type Repository, readGitFile, repositoryAt } from "../../core/repository.ts";

/** No branch means a detached head, and no commit a branch that has none yet. */
export interface Head {
  branch?: string;
  commit?: string;
}

const BRANCH_PREFIX = "ref: refs/heads/";

export function isCommitId(text: string): boolean {
  return /^(?:[0-9a-f]{40}|[0-9a-f]{64})$/.test(text);
}

export function findRepository(ctx: Context, start: string = ctx.workspace): Repository | undefined {
  return repositoryAround(start, ctx.home, ctx.host.env);
}

/** Undefined when only git can tell: reftable, a chain of symbolic refs, or a damaged file. */
export function readHeadFromFiles({ gitDir, commonDir }: Repository): Head | undefined {
  const head = readGitFile(join(gitDir, "HEAD")) ?? "";
  if (!head.startsWith(BRANCH_PREFIX)) return isCommitId(head) ? { commit: head } : undefined;
  const branch = head.slice(BRANCH_PREFIX.length);
  // A reftable repository names the branch `.invalid` here.
  if (branch.startsWith(".") || branch.includes("..") || branch.includes("\n")) return undefined;
  const loose = readGitFile(join(commonDir, "refs", "heads", branch));
  if (loose !== "") return loose && isCommitId(loose) ? { branch, commit: loose } : undefined;
  const packed = readGitFile(join(commonDir, "packed-refs"));
  if (packed === undefined) return undefined;
  const end = `${packed}\n`.indexOf(` refs/heads/${branch}\n`);
  if (end < 0) return { branch };
  const commit = packed.slice(packed.lastIndexOf("\n", end) + 1, end);
  return isCommitId(commit) ? { branch, commit } : undefined;
}

export interface Operation {
  name: "merge" | "rebase" | "am" | "cherry-pick" | "revert" | "bisect";
  /** The branch that a rebase will return to. */
  branch?: string;
}

/** What was started in this work tree and not finished. A bisect can be open beside any of the others. */
export function unfinishedOperations({ gitDir }: Repository): Operation[] {
  const has = (name: string): boolean => exists(join(gitDir, name));
  const rebase = ["rebase-merge", "rebase-apply"].find(has);
  // Between two picks of a series, only the list of remaining steps is left.
  const nextStep = readGitFile(join(gitDir, "sequencer", "todo"))?.split(" ", 1)[0];
  const operations: Operation[] = [];
  if (has("rebase-apply/applying")) operations.push({ name: "am" });
  else if (rebase) {
    const branch = /^refs\/heads\/(.+)$/.exec(readGitFile(join(gitDir, rebase, "head-name")) ?? "")?.[1];
    operations.push({ name: "rebase", branch });
  } else if (has("MERGE_HEAD")) operations.push({ name: "merge" });
  else if (has("CHERRY_PICK_HEAD") || nextStep === "pick") operations.push({ name: "cherry-pick" });
  else if (has("REVERT_HEAD") || nextStep === "revert") operations.push({ name: "revert" });
  if (has("BISECT_LOG")) operations.push({ name: "bisect" });
  return operations;
}
