import type { Context } from "../../core/context.ts";
import { codeSpan, plural } from "../../text/markdown.ts";
import { formatMinute, formatTimestamp } from "../../text/time.ts";
import { type Conversation, isExcluded } from "./store.ts";
import type { Event } from "./transcript.ts";

/** `more` is what else could be tried. */
export function noConversation(ctx: Context, more: string = ""): string {
  if (isExcluded(ctx)) return "This project's conversations are not read: `assistant.exclude_projects` names it.";
  return `No conversation found for this project.${more}`;
}

export function leftOut(count: number, noun: string): string[] {
  return count > 0 ? [`… and ${plural(count, noun)}; raise --limit to see more.`] : [];
}

/** What a tool call worked on. */
export function targetOf({ command, files, uses }: Extract<Event, { kind: "call" }>): string {
  return command ?? (uses && uses.kind !== "mcp" ? uses.name : files.join(" "));
}

export function conversationLine(conversation: Conversation, ctx: Context, withId: boolean): string {
  const { transcript, id, title, folder = "", placement, started } = conversation;
  const place = placement === "sibling" || placement === "elsewhere" ? ` in ${codeSpan(folder)}` : "";
  return `- ${formatMinute(started, ctx.zone)} ${transcript.assistant}${withId ? ` ${codeSpan(id)}` : ""}${place}: ${title}`;
}

export function conversationData(conversation: Conversation, ctx: Context): object {
  const { transcript, id, title, folder, branch, started } = conversation;
  return {
    assistant: transcript.assistant,
    id,
    title,
    folder: folder ?? null,
    branch: branch === undefined ? null : conversation.redact(branch),
    started: formatTimestamp(started, ctx.zone),
    updated: formatTimestamp(transcript.updated, ctx.zone),
    path: transcript.path,
  };
}
