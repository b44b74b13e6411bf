import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { storableLine, storableText } from "../../core/records.ts";
import { editText } from "../../core/text-files.ts";
import { Failure } from "../../system/failure.ts";
import { listNames } from "../../system/files.ts";
import { createFile, sweepTemporaries } from "../../system/writes.ts";
import { formatFrontmatter } from "../../text/frontmatter.ts";
import { formatDay } from "../../text/time.ts";
import type { WritableMap } from "../../text/yaml-write.ts";
import { findTask, numberOf } from "./board.ts";
import { SharedClaims } from "./claims.ts";
import { FORMAT_VERSION, parseTask, type Task, withTaskFields } from "./record.ts";
import { forgetTasks, readTasks, tasksFolder } from "./store.ts";

const MAX_TITLE_LENGTH = 300;
const MAX_NAME_LENGTH = 100;
const MAX_BODY_LENGTH = 200_000;
const MAX_SLUG_LENGTH = 40;
const ID_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";
const RANDOM_ID_LENGTH = 6;

interface TaskDraft {
  title: string;
  body?: string;
  scope: string;
  /** Anything that `findTask` accepts. */
  dependsOn: readonly string[];
}

function changeBoard<T>(ctx: Context, work: (folder: string, claims: SharedClaims | undefined) => T): T {
  ctx.requireWorkspace();
  const folder = tasksFolder(ctx);
  const claims = SharedClaims.of(folder, ctx);
  const change = (): T => {
    sweepTemporaries(folder);
    return work(folder, claims);
  };
  try {
    return claims ? claims.locked(change) : ctx.locked(folder, change);
  } finally {
    forgetTasks(ctx);
  }
}

/** The number keeps the board in order, and the random part tells apart two clones that reach the same number. */
function newId(folder: string): string {
  const highest = listNames(folder).reduce(
    (most, name) => Math.max(most, (/^task-/i.test(name) && numberOf(name)) || 0),
    0,
  );
  const bytes = crypto.getRandomValues(new Uint8Array(RANDOM_ID_LENGTH));
  const random = Array.from(bytes, (byte) => ID_ALPHABET[byte % ID_ALPHABET.length]).join("");
  return `task-${String(highest + 1).padStart(2, "0")}-${random}`;
}

function fileName(id: string, title: string): string {
  const words =
    title
      .normalize("NFKD")
      .replace(/[\u0300-\u036f]/g, "")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return `${`${id}-${words.join("-").slice(0, MAX_SLUG_LENGTH)}`.replace(/-$/, "")}.md`;
}

export function addTask(draft: TaskDraft, ctx: Context): Task {
  const title = storableLine(draft.title, "title", MAX_TITLE_LENGTH, ctx);
  const scope = storableLine(draft.scope, "scope", MAX_NAME_LENGTH, ctx).toLowerCase();
  const body = storableText(draft.body ?? "", "body", MAX_BODY_LENGTH, ctx);
  const board = draft.dependsOn.length ? readTasks(ctx) : [];
  const dependencies = [...new Set(draft.dependsOn.map((name) => findTask(board, name).id))];
  return changeBoard(ctx, (folder) => {
    for (;;) {
      const id = newId(folder);
      const fields = {
        id,
        title,
        status: "open",
        scope,
        depends_on: dependencies,
        claimed_by: null,
        opened: formatDay(ctx.now(), ctx.zone),
        closed: null,
        perseus_format: FORMAT_VERSION,
      };
      const text = formatFrontmatter(fields, `# ${title}\n${body && `\n${body}\n`}`);
      const path = join(folder, fileName(id, title));
      if (createFile(path, text)) return parseTask(text, path);
    }
  });
}

/** Runs a change to the task that `name` stands for, as the board has it under the lock. */
function changeTask(name: string, ctx: Context, change: (task: Task, claims?: SharedClaims) => Task): Task {
  return changeBoard(ctx, (_, claims) => change(findTask(readTasks(ctx), name), claims));
}

function edit({ path }: Task, changes: WritableMap): Task {
  let edited = "";
  editText(path, (text) => {
    edited = withTaskFields(text, changes, path);
    // Parsed before it is saved: an anchor on a changed value would leave its aliases dangling.
    parseTask(edited, path);
    return edited;
  });
  return parseTask(edited, path);
}

function refusal(task: Task, hint: string): Failure {
  const state = task.status === "completed" ? "completed" : `claimed by ${task.claimedBy}`;
  return new Failure(`${task.id} is already ${state}${task.worktree ? ` in ${task.worktree}` : ""}`, { hint });
}

function agentName(typed: string, ctx: Context): string {
  return storableLine(typed, "agent name", MAX_NAME_LENGTH, ctx);
}

function requireHolder(task: Task, agent: string | undefined, ctx: Context): void {
  if (agent === undefined || !task.claimedBy || task.claimedBy === agentName(agent, ctx)) return;
  throw refusal(task, "Leave out --agent to act on their behalf.");
}

/** The holder may claim again, but only from the same worktree: agents in two worktrees often share a name. */
export function claimTask(name: string, typedAgent: string, ctx: Context): Task {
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
export function releaseTask(name: string, agent: string | undefined, ctx: Context): Task {
  return changeTask(name, ctx, (task, claims) => {
    if (task.status === "completed" && !task.worktree)
      throw refusal(task, "To reopen it, set `status: open` in its file.");
    requireHolder(task, agent, ctx);
    const wasClaimedHere = task.fields.claimed_by !== undefined && task.fields.claimed_by !== null;
    const isUntouched = task.status === "open" && !wasClaimedHere;
    const released = isUntouched ? task : edit(task, { status: "open", claimed_by: wasClaimedHere ? null : undefined });
    claims?.drop(task);
    return released;
  });
}

/** Gives up the agent's claim, if any, and keeps the task from being taken until it is released. */
export function blockTask(name: string, agent: string, ctx: Context): Task {
  return changeTask(name, ctx, (task, claims) => {
    if (task.status === "completed" || task.worktree || (task.claimedBy && task.claimedBy !== agent))
      throw refusal(task, "It is left as it is.");
    const blocked = edit(task, { status: "blocked", claimed_by: task.claimedBy ? null : undefined });
    claims?.drop(task);
    return blocked;
  });
}

/** Completing twice keeps the first date. */
export function completeTask(name: string, agent: string | undefined, ctx: Context): Task {
  return changeTask(name, ctx, (task, claims) => {
    if (task.status === "completed" && !task.worktree) return task;
    requireHolder(task, agent, ctx);
    // The file comes first here, so that a failed write leaves another worktree's claim standing.
    const completed = edit(task, { status: "completed", closed: formatDay(ctx.now(), ctx.zone) });
    claims?.take(task);
    return completed;
  });
}
