import { join, resolve } from "node:path";
import type { Context } from "../../core/context.ts";
import { suppliedPath } from "../../core/gates.ts";
import { readRecords } from "../../core/records.ts";
import { isText, StoredJson } from "../../core/stored-json.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { displayPath } from "../../core/workspace.ts";
import { stashedTexts } from "../../services/git/stashes.ts";
import { findRepository, type Repository } from "../../services/git/store.ts";
import { wayToWorktree, worktreeAt, worktreeName, worktreeNamed } from "../../services/git/worktrees.ts";
import { exists, isInside, listNames } from "../../system/files.ts";
import { withLock } from "../../system/locks.ts";
import { sweepTemporaries } from "../../system/writes.ts";
import { sha256 } from "../../text/scalars.ts";
import { MAX_TASK_BYTES, parseTask, type Task, type TaskHead } from "./record.ts";

/**
 * Names the worktree whose copy of a task counts. The holder is read from that copy, or from a stash that has taken
 * it away. So a claim ends when the worktree is removed or the file is edited, and a killed writer leaves no claim.
 */
interface ClaimRecord {
  task: string;
  worktree: string;
  /** Finds a main worktree that git keeps no path for. */
  root: string;
  /** From the top of the worktree. */
  file: string;
}

const CLAIM = new StoredJson<ClaimRecord>({
  version: 1,
  shape: { worktree: isText, root: isText, file: isText },
  remedy: "Claim the task again.",
  maxBytes: MAX_TASK_BYTES,
  indent: 2,
});

/** The claims on one board that all worktrees of its repository share. */
export class SharedClaims {
  private readonly board: string;
  private readonly folder: string;

  /** Undefined for a board outside git, which has only one copy. */
  static of(tasksFolder: string, ctx: Context): SharedClaims | undefined {
    const repository = findRepository(ctx);
    if (!repository || !isInside(repository.workTree, tasksFolder)) return undefined;
    return new SharedClaims(repository, tasksFolder, ctx);
  }

  private constructor(
    private readonly repository: Repository,
    tasksFolder: string,
    private readonly ctx: Context,
  ) {
    this.board = displayPath(tasksFolder, repository.workTree);
    this.folder = join(repository.commonDir, "perseus-claims");
  }

  /** The lock lies beside the records, so that agents with different state folders still take turns. */
  locked<T>(work: () => T): T {
    return withLock(join(this.folder, "lock"), work);
  }

  /** The tasks, each with the state that the worktree holding it gives it. */
  applyTo<T extends TaskHead>(tasks: T[]): T[] {
    const names = new Set(exists(this.folder) ? listNames(this.folder).filter((name) => name.endsWith(".json")) : []);
    if (names.size === 0) return tasks;
    const recorded = tasks.filter((task) => task.status !== "completed" && names.has(this.nameOf(task)));
    const held = new Map(readRecords(recorded, "claim", (task) => [task, this.asHeld(task)] as const, this.ctx));
    return tasks.map((task) => held.get(task) ?? task);
  }

  /** Makes this worktree's copy the one that counts. */
  take(task: TaskHead): void {
    const { workTree } = this.repository;
    const record = { task: task.id, worktree: worktreeName(this.repository), root: workTree };
    sweepTemporaries(this.folder);
    CLAIM.write(this.pathOf(task), { ...record, file: displayPath(task.path, workTree) }, { private: false });
  }

  drop(task: TaskHead): void {
    CLAIM.remove(this.pathOf(task));
  }

  private pathOf(task: TaskHead): string {
    return join(this.folder, this.nameOf(task));
  }

  private nameOf({ id }: TaskHead): string {
    return `${sha256(`${this.board}\n${id.toLowerCase()}`).slice(0, 16)}.json`;
  }

  /** The state that a stash has put aside for the file. */
  private stashed(file: string, counts: (copy: Task) => boolean): Task | undefined {
    for (const text of stashedTexts(this.repository, file, this.ctx)) {
      const copy = parseTask(text, file);
      if (counts(copy)) return copy;
    }
    return undefined;
  }

  /** Undefined when the task's own copy tells all. */
  private asHeld<T extends TaskHead>(task: T): T | undefined {
    const { repository, ctx } = this;
    const claim = CLAIM.read(this.pathOf(task));
    if (!claim) return undefined;
    const { worktree, root, file } = claim;
    const isOwn = worktree === worktreeName(repository);
    const holder = isOwn ? repository : (worktreeNamed(worktree, repository, ctx) ?? worktreeAt(root, repository, ctx));
    const path = holder && resolve(holder.workTree, file);
    if (!holder || !path || !isInside(holder.workTree, path)) return undefined;
    if (holder.workTree === repository.workTree) {
      const copy = task.claimedBy ? undefined : this.stashed(file, isClaimed);
      return copy && { ...task, status: copy.status, claimedBy: copy.claimedBy };
    }
    const text = readTextIfPresent(suppliedPath(path, ctx.inWorkspace(holder.workTree)), MAX_TASK_BYTES);
    const present = text === undefined ? undefined : parseTask(text, path);
    const copy = present && isTaken(present) ? present : this.stashed(file, isTaken);
    if (!copy) return undefined;
    const { status, claimedBy, closed } = copy;
    return { ...task, status, claimedBy, closed, worktree: wayToWorktree(repository, holder) };
  }
}

function isClaimed({ status, claimedBy }: Task): boolean {
  return status !== "completed" && claimedBy !== undefined;
}

function isTaken(task: Task): boolean {
  return task.status === "completed" || isClaimed(task);
}
