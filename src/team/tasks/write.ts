import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { storableLine } from "../../core/records.ts";
import { editText, readText } from "../../core/text-files.ts";
import { Failure } from "../../system/failure.ts";
import { listNames } from "../../system/files.ts";
import { removeFile, sweepTemporaries } from "../../system/writes.ts";
import { formatDay } from "../../text/time.ts";
import type { WritableMap } from "../../text/yaml-write.ts";
import { findTask } from "./board.ts";
import { SharedClaims } from "./claims.ts";
import { MAX_TASK_BYTES, parseTask, type TaskHead, withTaskFields } from "./record.ts";
import { ADDING, ADDING_FILE, forgetTasks, listTaskHeads, tasksFolder } from "./store.ts";

export const MAX_NAME_LENGTH = 100;

/** Takes away the part of a plan that a killed writer had added. */
function sweepUnfinishedPlan(folder: string, names: readonly string[]): void {
  if (!names.includes(ADDING_FILE)) return;
  const files = new Set(ADDING.read(join(folder, ADDING_FILE))?.files);
  for (const name of names) if (files.has(name)) removeFile(join(folder, name));
  removeFile(join(folder, ADDING_FILE));
}

export function changeBoard<T>(ctx: Context, work: (folder: string, claims: SharedClaims | undefined) => T): T {
  ctx.requireWorkspace();
  const folder = tasksFolder(ctx);
  const claims = SharedClaims.of(folder, ctx);
  const change = (): T => {
    const names = listNames(folder);
    sweepTemporaries(folder, names);
    sweepUnfinishedPlan(folder, names);
    return work(folder, claims);
  };
  try {
    return claims ? claims.locked(change) : ctx.locked(folder, change);
  } finally {
    forgetTasks(ctx);
  }
}

/** Runs a change to the task that `name` stands for, as the board has it under the lock. */
function changeTask(name: string, ctx: Context, change: (task: TaskHead, claims?: SharedClaims) => TaskHead): TaskHead {
  forgetTasks(ctx);
  return changeBoard(ctx, (_, claims) => change(findTask(listTaskHeads(ctx), name), claims));
}

function edit({ path }: TaskHead, changes: WritableMap): TaskHead {
  let edited = "";
  editText(path, (text) => {
    edited = withTaskFields(text, changes, path);
    // Parsed before it is saved: an anchor on a changed value would leave its aliases dangling.
    parseTask(edited, path);
    return edited;
  });
  return parseTask(edited, path);
}

function refusal(task: TaskHead, hint: string): Failure {
  const state = task.status === "completed" ? "completed" : `claimed by ${task.claimedBy}`;
  return new Failure(`${task.id} is already ${state}${task.worktree ? ` in ${task.worktree}` : ""}`, { hint });
}

function agentName(typed: string, ctx: Context): string {
  return storableLine(typed, "agent name", MAX_NAME_LENGTH, ctx);
}

function requireHolder(task: TaskHead, agent: string | undefined, ctx: Context): void {
  if (agent === undefined || !task.claimedBy || task.claimedBy === agentName(agent, ctx)) return;
  throw refusal(task, "Leave out --agent to act on their behalf.");
}

/** The holder may claim again, but only from the same worktree: agents in two worktrees often share a name. */
export function claimTask(name: string, typedAgent: string, ctx: Context): TaskHead {
  const agent = agentName(typedAgent, ctx);
  return changeTask(name, ctx, (task, claims) => {
    if (task.status === "completed") throw refusal(task, "`perseus agora next` lists what is ready.");
    if (task.worktree || (task.claimedBy && task.claimedBy !== agent)) {
      throw refusal(
        task,
        `Take another from \`perseus agora next\`, or free it with \`perseus agora release ${task.id}\`.`,
      );
    }
    claims?.take(task);
    return edit(task, { status: "in_progress", claimed_by: agent });
  });
}

/** Another worktree's copy is never edited: it only stops counting. */
export function releaseTask(name: string, agent: string | undefined, ctx: Context): TaskHead {
  return changeTask(name, ctx, (task, claims) => {
    if (task.status === "completed" && !task.worktree)
      throw refusal(task, "To reopen it, set `status: open` in its file.");
    requireHolder(task, agent, ctx);
    const { fields } = parseTask(readText(task.path, MAX_TASK_BYTES), task.path);
    const wasClaimedHere = fields.claimed_by !== undefined && fields.claimed_by !== null;
    const isUntouched = task.status === "open" && !wasClaimedHere;
    const released = isUntouched ? task : edit(task, { status: "open", claimed_by: wasClaimedHere ? null : undefined });
    claims?.drop(task);
    return released;
  });
}

/** Gives up the agent's claim, if any, and keeps the task from being taken until it is released. */
export function blockTask(name: string, agent: string, reason: string, ctx: Context): TaskHead {
  return changeTask(name, ctx, (task, claims) => {
    if (task.status === "completed" || task.worktree || (task.claimedBy && task.claimedBy !== agent))
      throw refusal(task, "It is left as it is.");
    const blocked = edit(task, {
      status: "blocked",
      claimed_by: task.claimedBy ? null : undefined,
      run_blocked: reason,
    });
    claims?.drop(task);
    return blocked;
  });
}

/** Completing twice keeps the first date. */
export function completeTask(name: string, agent: string | undefined, ctx: Context, more: WritableMap = {}): TaskHead {
  return changeTask(name, ctx, (task, claims) => {
    if (task.status === "completed" && !task.worktree) return task;
    requireHolder(task, agent, ctx);
    // The file comes first here, so that a failed write leaves another worktree's claim standing.
    const completed = edit(task, {
      status: "completed",
      closed: formatDay(ctx.now(), ctx.zone),
      run_blocked: "",
      ...more,
    });
    claims?.take(task);
    return completed;
  });
}

/** Writes to a task's own file, which may lie in an archive folder. */
export function noteInTask(task: TaskHead, fields: WritableMap, ctx: Context): void {
  changeBoard(ctx, () => edit(task, fields));
}
