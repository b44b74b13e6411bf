import type { Context } from "../../core/context.ts";
import { shownLine } from "../../core/records.ts";
import { displayPath } from "../../core/workspace.ts";
import { oneLine } from "../../text/markdown.ts";
import { formatDay, parseTimestamp } from "../../text/time.ts";
import type { Task, TaskHead } from "./record.ts";

export const MAX_SHOWN_LENGTH = 120;

/** Who holds a task and where, and what it waits for. Empty when there is nothing to say. */
export function remarks(task: TaskHead, unmet: readonly string[], ctx: Context): string {
  const holder = task.status === "completed" ? undefined : task.claimedBy;
  const claim = [holder, task.worktree && `in ${task.worktree}`].filter(Boolean).join(" ");
  const text = [claim, unmet.length > 0 && `waits for ${unmet.join(", ")}`].filter(Boolean).join("; ");
  return text && ` (${shownLine(text, MAX_SHOWN_LENGTH, ctx)})`;
}

export function taskLine(task: TaskHead, unmet: readonly string[], ctx: Context): string {
  const title = shownLine(task.title, MAX_SHOWN_LENGTH, ctx);
  return oneLine(`${task.id} [${task.scope}] ${title}${remarks(task, unmet, ctx)}`);
}

/** The body without a first heading that only repeats the title. */
export function detailsOf(task: Task): string {
  const body = task.body.trim();
  const [first = ""] = body.split("\n", 1);
  const plain = (text: string): string => oneLine(text.normalize("NFKC"));
  return plain(first) === plain(`# ${task.title}`) ? body.slice(first.length).trim() : body;
}

/** The shape of a task in `--json`. */
export function taskData(task: TaskHead, ctx: Context) {
  const day = (written: string | undefined): string | null => {
    const time = parseTimestamp(written ?? "", ctx.zone);
    return time === undefined ? (written ?? null) : formatDay(time, ctx.zone);
  };
  return {
    id: task.id,
    title: task.title,
    status: task.status,
    scope: task.scope,
    depends_on: task.dependsOn,
    claimed_by: task.claimedBy ?? null,
    worktree: task.worktree ?? null,
    opened: day(task.opened),
    closed: day(task.closed),
    path: displayPath(task.path, ctx.workspace),
  };
}
