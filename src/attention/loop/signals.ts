// What in Perseus's own records waits for a person. To add a kind, add an entry to `SIGNALS`.

import { describePending } from "../../archive/review/store.ts";
import type { Context } from "../../core/context.ts";
import { displayPath } from "../../core/workspace.ts";
import { candidatePath, listCandidates } from "../../skills/mining/store.ts";
import { listFindings } from "../../team/health/store.ts";
import { listMessages } from "../../team/messages/store.ts";
import { listTasks } from "../../team/tasks/store.ts";
import { capLines, plural } from "../../text/markdown.ts";
import type { Card, Option } from "../cards/schemas.ts";

export interface Signal {
  /** The same for as long as it is the same thing. */
  id: string;
  title: string;
  summary: string;
  /** A file that says more. */
  path?: string;
}

export interface SignalSource {
  /** Ends the card's class. */
  kind: string;
  group: string;
  urgency: Extract<Card["urgency"], "low" | "normal">;
  /** Fixed words: nothing that a record says becomes a prompt. */
  options: Option[];
  find(ctx: Context): Signal[];
}

function advice(label: string, execution_prompt: string): Option {
  const risk = { reversibility: "read_only", blast_radius: "self" } as const;
  return { id: "advise", label, execution_prompt, requires_input: false, ...risk };
}

export const SIGNALS: readonly SignalSource[] = [
  {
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
        .map(({ id, title, body, path }) => ({
          id,
          title: `${id} is blocked: ${title}`,
          summary: body.trim() || "The task gives no reason.",
          path: displayPath(path, ctx.workspace),
        })),
  },
  {
    kind: "unread-message",
    group: "Messages",
    urgency: "normal",
    options: [advice("Suggest a reply", "Check the message against the project, and suggest a short reply.")],
    find: (ctx) =>
      listMessages(ctx, { unread: true }).map(({ id, sender, recipient, subject, body }) => ({
        id,
        title: `${sender} wrote: ${subject}`,
        summary: `To ${recipient}. Read it with \`perseus inbox read ${id}\`.\n\n${body}`,
      })),
  },
  {
    kind: "skill-candidate",
    group: "Skill candidates",
    urgency: "low",
    options: [
      advice("Check the draft", "Read the skill's draft, check it against the project, and say whether to keep it."),
    ],
    find: (ctx) =>
      listCandidates(ctx).map(({ name, description, occurrences }) => ({
        id: name,
        title: `Keep the skill ${name}?`,
        summary: `Seen in ${plural(occurrences, "conversation")}. Accept it with \`perseus skills approve ${name}\`.\n\n${description}`,
        path: candidatePath(name, ".md", ctx),
      })),
  },
  {
    kind: "memory-review",
    group: "Memory review",
    urgency: "low",
    options: [
      advice("Suggest what to keep", "Read the list of facts. Say which look lasting and which do not. Tick nothing."),
    ],
    find: (ctx) => [describePending(ctx) ?? []].flat(),
  },
  {
    kind: "health",
    group: "Health",
    urgency: "low",
    options: [advice("Suggest a clean-up", "Look into these findings, and say what to keep and what to remove.")],
    find: (ctx) =>
      listFindings(ctx).map(({ kind, title, items }) => ({
        id: kind,
        title,
        summary: `\`perseus health\` has the current list.\n\n${capLines(items, 10, "").join("\n")}`,
      })),
  },
];
