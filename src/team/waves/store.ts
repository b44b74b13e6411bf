import { basename, dirname, join } from "node:path";
import * as z from "zod/mini";
import type { Context } from "../../core/context.ts";
import { StoredJson } from "../../core/stored-json.ts";
import { displayPath, workspaceHash } from "../../core/workspace.ts";
import { dropWorktree } from "../../services/git/branch-work.ts";
import { findRepository, type Repository, readHead } from "../../services/git/store.ts";
import { linkedFolders } from "../../services/git/worktrees.ts";
import { Failure } from "../../system/failure.ts";
import { isInside, realPath } from "../../system/files.ts";
import { awaitLock } from "../../system/locks.ts";
import { sweepTemporaries } from "../../system/writes.ts";
import { oneLine } from "../../text/markdown.ts";
import { sha256 } from "../../text/scalars.ts";
import { type Task, tasksFolder } from "../tasks/store.ts";

const MAX_RECORD_BYTES = 64 * 1024;
const MAX_SUBJECT_LENGTH = 100;
/** No task has this name: the usual ones start with `task-`, and all others end in a hash. */
const SCRATCH = "landing";

export const BRANCH_PREFIX = "agora/";
export const HOLDER = "agora-run";

/** How far a task has come. The record also proves that Perseus made the task's branch. */
const PROGRESS_SHAPE = z.object({
  /** While `preparing`, the worktree holds nothing but a checkout, which may be partial. */
  stage: z.enum(["preparing", "working", "finished", "ended"]),
  /** How often the task has been completed or blocked. An approval is good for one round. */
  round: z.int(),
  /** In case the worker outlives a killed run. `until` is its time limit, in epoch milliseconds. */
  worker: z.optional(z.object({ pid: z.int(), until: z.number() })),
  /** The commit from which the task's own work is counted. */
  start: z.optional(z.string()),
  /** The commit at which the latest worker began. */
  began: z.optional(z.string()),
  /** While set, this commit holds all the work, and anything else in the worktree is from a set-up or a check. */
  settled: z.optional(z.string()),
  /** What the worker said that it did. */
  summary: z.optional(z.string()),
  /** Why the last attempt was not accepted. */
  objection: z.optional(z.string()),
});

export type Progress = z.infer<typeof PROGRESS_SHAPE>;

export const PROGRESS = new StoredJson<Progress>({
  version: 1,
  shape: PROGRESS_SHAPE,
  remedy: "Delete it and rename the task's branch.",
  maxBytes: MAX_RECORD_BYTES,
});

/** Where the runs of one board keep their things. */
export interface RunPlaces {
  repository: Repository;
  /** The commit that new branches start from. */
  base: string;
  /** The tasks folder, from the top of the work tree. */
  board: string;
  /** For new worktrees. */
  folder: string;
  /** The worktrees that runs have made, by name. Another worktree's run, or the first release, used another folder. */
  worktrees: ReadonlyMap<string, string>;
}

export interface Places {
  name: string;
  branch: string;
  worktree: string;
  log: string;
  /** Where the first release, which named the folder by the path of the repository, kept the log. */
  releasedLog: string;
  record: string;
}

export async function findSite(ctx: Context): Promise<RunPlaces> {
  const repository = findRepository(ctx);
  const base = repository && (await readHead(repository, ctx)).commit;
  if (!repository || !base) {
    const lack = repository ? "this branch has no commit" : "this is no git repository";
    throw new Failure(`tasks run in git worktrees, and ${lack}`, {
      hint: repository ? "Make a first commit." : "Run `git init`, and make a first commit.",
    });
  }
  const root = join(realPath(ctx.stateDir), "waves");
  const folder = join(root, ctx.identity.key);
  if (isInside(repository.workTree, folder)) {
    throw new Failure(`the state folder ${ctx.stateDir} is inside the work tree, where no task's worktree may go`, {
      hint: "Point PERSEUS_HOME outside it.",
    });
  }
  const ours = linkedFolders(repository).filter((path) => dirname(dirname(path)) === root);
  const worktrees = new Map(ours.map((path) => [basename(path), path]));
  return { repository, base, board: displayPath(tasksFolder(ctx), repository.workTree), folder, worktrees };
}

/** An id is any text, so all but the usual ones get a hash that keeps them apart. */
export function placesOf({ id }: Task, { repository, board, folder, worktrees }: RunPlaces): Places {
  const lower = id.toLowerCase();
  const slug = (lower.match(/[a-z0-9]+/g) ?? ["task"]).join("-").slice(0, 60);
  const isUsual = slug === lower && slug.startsWith("task-") && board === "tasks";
  const name = isUsual ? slug : `${slug}_${sha256(`${board}\n${lower}`).slice(0, 8)}`;
  const worktree = worktrees.get(name) ?? join(folder, name);
  return {
    name,
    branch: BRANCH_PREFIX + name,
    worktree,
    log: `${worktree}.log`,
    releasedLog: join(dirname(folder), workspaceHash(repository.commonDir), `${name}.log`),
    record: join(repository.commonDir, "perseus-waves", `${name}.json`),
  };
}

/** Where a landing merges and checks. */
export function scratchOf({ folder }: RunPlaces): Pick<Places, "worktree" | "log"> {
  return { worktree: join(folder, SCRATCH), log: join(folder, `${SCRATCH}.log`) };
}

/** The subject of a task's commits, by which a clone that lacks its branch knows them. */
export function subjectOf({ id, title }: Task, ctx: Context): string {
  return oneLine(ctx.redact(`${id}: ${title}`), MAX_SUBJECT_LENGTH);
}

/** One run or landing at a time in a repository, from whichever worktree. Gives the function that ends it. */
export async function lockRun({ repository, worktrees }: RunPlaces, ctx: Context): Promise<() => void> {
  const records = join(repository.commonDir, "perseus-waves");
  const release = await awaitLock(join(records, "lock"));
  if (!release) {
    throw new Failure("another `agora run` or `agora land` is at work in this repository", {
      hint: "Wait for it; `perseus agora list` shows how far it is.",
    });
  }
  ctx.identity.settle();
  sweepTemporaries(records);
  const leftByKill = worktrees.get(SCRATCH);
  if (leftByKill) await dropWorktree(repository, leftByKill, ctx);
  return release;
}
