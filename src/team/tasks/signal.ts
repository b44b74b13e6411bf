import { advice, type SignalSource } from "../../core/inbox-signals.ts";
import { displayPath } from "../../core/workspace.ts";
import { listTasks } from "./store.ts";
import { runResultOf } from "./task-keys.ts";

export const SIGNAL: SignalSource = {
  kind: "blocked-task",
  group: "Blocked tasks",
  urgency: "normal",
  options: [
    advice(
      "Find out what would unblock it",
      "Read the task's file and the code it concerns. Say what would unblock it.",
    ),
    {
      id: "reopen",
      label: "Reopen it with my answer",
      execution_prompt: "Add the user's answer to the end of the task's file, and set its status to open.",
      requires_input: true,
      input_hint: "What the task was waiting for",
      reversibility: "reversible",
      blast_radius: "self",
      undo_prompt: "Remove the added answer from the task's file, and set its status back to blocked.",
    },
  ],
  find: (ctx) =>
    listTasks(ctx)
      .filter(({ status }) => status === "blocked")
      .map((task) => ({
        id: task.id,
        title: `${task.id} is blocked: ${task.title}`,
        summary:
          [runResultOf(task).blocked, task.body.trim()].filter(Boolean).join("\n\n") || "The task gives no reason.",
        path: displayPath(task.path, ctx.workspace),
      })),
};
