import type { Context } from "../../core/context.ts";
import { advice, deed, type Signal, type SignalSource } from "../../core/inbox-signals.ts";
import { editText } from "../../core/text-files.ts";
import { displayPath } from "../../core/workspace.ts";
import { detailsOf } from "./format.ts";
import { findTask, listTaskHeads, listTasks, type Task } from "./store.ts";
import { runResultOf } from "./task-keys.ts";
import { changeBoard, releaseTask } from "./write.ts";

function release({ id }: Signal, ctx: Context, answer: string | null): string {
  // The answer comes first, so that nobody takes the task without it.
  const { path } = findTask(listTaskHeads(ctx), id);
  if (answer) changeBoard(ctx, () => editText(path, (text) => `${text.trimEnd()}\n\n## Answer\n\n${answer}\n`));
  return `${releaseTask(id, undefined, ctx).id} is open again${answer ? ", with your answer" : ""}.`;
}

function signalOf(task: Task, ctx: Context): Signal {
  const reason = runResultOf(task).blocked;
  return {
    id: task.id,
    occasion: reason,
    title: `${task.id} is blocked: ${task.title}`,
    summary: [reason, detailsOf(task)].filter(Boolean).join("\n\n") || "The task gives no reason.",
    path: displayPath(task.path, ctx.workspace),
  };
}

export const SIGNAL: SignalSource = {
  kind: "blocked-task",
  group: "Blocked tasks",
  urgency: "normal",
  options: [
    deed({
      id: "release",
      label: "Release it",
      effect: "Sets the task's status to open, and adds your feedback to the end of its file.",
      undo: "Set the task's status back to blocked, and remove the answer that was added to its file.",
      perform: release,
    }),
    advice(
      "Find out what would unblock it",
      "Read the task's file and the code it concerns. Say what would unblock it.",
    ),
  ],
  find: (ctx) => listTasks(ctx).flatMap((task) => (task.status === "blocked" ? signalOf(task, ctx) : [])),
};
