import type { Context } from "../../core/context.ts";
import { codeSpan } from "../../text/markdown.ts";
import { formatMinute, formatTimestamp } from "../../text/time.ts";
import { type Conversation, isExcluded } from "./store.ts";

/** `more` is what else could be tried. */
export function noConversation(ctx: Context, more: string = ""): string {
  if (isExcluded(ctx)) return "This project's conversations are not read: `assistant.exclude_projects` names it.";
  return `No conversation found for this project.${more}`;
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
