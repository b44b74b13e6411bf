import { join } from "node:path";
import * as z from "zod/mini";
import { awaitLock } from "../../attention/board/locks.ts";
import type { Context } from "../../core/context.ts";
import { StoredJson } from "../../core/stored-json.ts";
import { displayPath, workspaceHash } from "../../core/workspace.ts";
import { findRepository, type Repository, readHead } from "../../services/git/store.ts";
import { Failure } from "../../system/failure.ts";
import { isInside, realPath } from "../../system/files.ts";
import { sha256 } from "../../text/scalars.ts";
import { type Task, tasksFolder } from "../tasks/store.ts";

const MAX_RECORD_BYTES = 64 * 1024;

export const BRANCH_PREFIX = "agora/";

/** How far a task has come. The record also proves that Perseus made the task's branch. */
const PROGRESS_SHAPE = z.object({
  /** While `preparing`, the worktree holds nothing but a checkout, which may be partial. */
  stage: z.enum(["preparing", "working", "finished", "ended"]),
  /** How often the task has been completed or blocked. An approval is good for one round. */
  round: z.int(),
  /** In case the worker outlives a killed run. `until` is its time limit, in epoch milliseconds. */
  worker: z.optional(z.object({ pid: z.int(), until: z.number() })),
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
  folder: string;
}

export interface Places {
  branch: string;
  worktree: string;
  log: string;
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
  const folder = join(realPath(ctx.stateDir), "waves", workspaceHash(repository.commonDir));
  if (isInside(repository.workTree, folder)) {
    throw new Failure(`the state folder ${ctx.stateDir} is inside the work tree, where no task's worktree may go`, {
      hint: "Point PERSEUS_HOME outside it.",
    });
  }
  return { repository, base, board: displayPath(tasksFolder(ctx), repository.workTree), folder };
}

/** An id is any text, so all but the usual ones get a hash that keeps them apart. */
export function placesOf({ id }: Task, { repository, board, folder }: RunPlaces): Places {
  const lower = id.toLowerCase();
  const slug = (lower.match(/[a-z0-9]+/g) ?? ["task"]).join("-").slice(0, 60);
  const isUsual = slug === lower && slug.startsWith("task-") && board === "tasks";
  const name = isUsual ? slug : `${slug}_${sha256(`${board}\n${lower}`).slice(0, 8)}`;
  return {
    branch: BRANCH_PREFIX + name,
    worktree: join(folder, name),
    log: join(folder, `${name}.log`),
    record: join(repository.commonDir, "perseus-waves", `${name}.json`),
  };
}

/** One run at a time in a repository, from whichever worktree. Gives the function that ends it. */
export async function lockRun({ repository }: RunPlaces): Promise<() => void> {
  const release = await awaitLock(join(repository.commonDir, "perseus-waves", "lock"));
  if (release) return release;
  throw new Failure("another `agora run` is at work in this repository", {
    hint: "Wait for it; `perseus agora list` shows how far it is.",
  });
}
