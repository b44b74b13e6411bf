import { join, resolve } from "node:path";
import type { Context } from "../../core/context.ts";
import { suppliedPath } from "../../core/gates.ts";
import { readRecords } from "../../core/records.ts";
import { isText, StoredJson } from "../../core/stored-json.ts";
import { readText } from "../../core/text-files.ts";
import { displayPath } from "../../core/workspace.ts";
import { findRepository, type Repository } from "../../services/git/store.ts";
import { wayToWorktree, worktreeAt, worktreeName, worktreeNamed } from "../../services/git/worktrees.ts";
import { exists, isInside, listNames } from "../../system/files.ts";
import { withLock } from "../../system/locks.ts";
import { sweepTemporaries } from "../../system/writes.ts";
import { sha256 } from "../../text/scalars.ts";
import { MAX_TASK_BYTES, parseTask, type Task } from "./record.ts";

/**
 * Names the worktree whose copy of a task counts. The holder is read from that copy, so a claim ends when the worktree
 * is removed or the file is edited, and a writer that was killed halfway leaves no claim.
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
  applyTo(tasks: Task[]): Task[] {
    if (!exists(this.folder)) return tasks;
    const names = new Set(listNames(this.folder));
    const recorded = tasks.filter((task) => task.status !== "completed" && names.has(this.nameOf(task)));
    const held = new Map(readRecords(recorded, "claim", (task) => [task, this.heldElsewhere(task)] as const, this.ctx));
    return tasks.map((task) => held.get(task) ?? task);
  }

  /** Makes this worktree's copy the one that counts. */
  take(task: Task): void {
    const { workTree } = this.repository;
    const record = { task: task.id, worktree: worktreeName(this.repository), root: workTree };
    sweepTemporaries(this.folder);
    CLAIM.write(this.pathOf(task), { ...record, file: displayPath(task.path, workTree) }, { private: false });
  }

  drop(task: Task): void {
    CLAIM.remove(this.pathOf(task));
  }

  private pathOf(task: Task): string {
    return join(this.folder, this.nameOf(task));
  }

  private nameOf({ id }: Task): string {
    return `${sha256(`${this.board}\n${id.toLowerCase()}`).slice(0, 16)}.json`;
  }

  private heldElsewhere(task: Task): Task | undefined {
    const { repository, ctx } = this;
    const claim = CLAIM.read(this.pathOf(task));
    if (!claim || claim.worktree === worktreeName(repository)) return undefined;
    const { worktree, root, file } = claim;
    const holder = worktreeNamed(worktree, repository, ctx) ?? worktreeAt(root, repository, ctx);
    const path = holder && resolve(holder.workTree, file);
    if (!holder || !path || holder.workTree === repository.workTree || !isInside(holder.workTree, path))
      return undefined;
    const text = readText(suppliedPath(path, ctx.inWorkspace(holder.workTree)), MAX_TASK_BYTES);
    const { status, claimedBy, closed } = parseTask(text, path);
    if (status !== "completed" && !claimedBy) return undefined;
    return { ...task, status, claimedBy, closed, worktree: wayToWorktree(repository, holder) };
  }
}
