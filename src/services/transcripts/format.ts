import type { Context } from "../../core/context.ts";
import { codeSpan } from "../../text/markdown.ts";
import { formatMinute, formatTimestamp } from "../../text/time.ts";
import type { Conversation } from "./store.ts";

export const NO_CONVERSATION = "No conversation found for this project.";

export function conversationLine(conversation: Conversation, ctx: Context, withId: boolean): string {
  const { transcript, id, title, folder = "", placement, started } = conversation;
  const place = placement === "sibling" || placement === "elsewhere" ? ` in ${codeSpan(folder)}` : "";
  return `- ${formatMinute(started, ctx.zone)} ${transcript.assistant}${withId ? ` ${codeSpan(id)}` : ""}${place}: ${title}`;
}

export function conversationData({ transcript, id, title, folder, started }: Conversation, ctx: Context): object {
  return {
    assistant: transcript.assistant,
    id,
    title,
    folder: folder ?? null,
    started: formatTimestamp(started, ctx.zone),
    updated: formatTimestamp(transcript.updated, ctx.zone),
    path: transcript.path,
  };
}
