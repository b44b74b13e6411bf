import type { Context } from "../../core/context.ts";
import type { ArgsOf } from "../../core/definitions.ts";
import { noteLine } from "../../text/markdown.ts";
import type { handoffDirective, sessionDirective } from "./feature.ts";
import { conversationLine, noConversation } from "./format.ts";
import { findHandoff } from "./handoff.ts";
import { formatHandoff } from "./handoff-text.ts";
import { TRANSCRIPTS } from "./settings.ts";
import { type Conversation, conversations, HEAD_BYTES, readEvents } from "./store.ts";

const TOPIC_MESSAGES = 20;

function isAbout(conversation: Conversation, topic: string, ctx: Context): boolean {
  if (conversation.title.toLowerCase().includes(topic)) return true;
  let seen = 0;
  for (const event of readEvents(conversation.transcript, ctx, { head: HEAD_BYTES })) {
    if (event.kind !== "user" && event.kind !== "assistant") continue;
    if (event.text.toLowerCase().includes(topic)) return true;
    if (++seen === TOPIC_MESSAGES) break;
  }
  return false;
}

export function session(args: ArgsOf<typeof sessionDirective>, ctx: Context): string {
  const count = args.count ?? ctx.setting(TRANSCRIPTS.digestCount);
  if (count === 0) return "";
  const lines: string[] = [];
  // Sources written for the Python Perseus list Hermes transcripts, which name no folder.
  for (const conversation of conversations(ctx, { recentOnly: true, withUnplaced: true })) {
    if (args.topic && !isAbout(conversation, args.topic.toLowerCase(), ctx)) continue;
    if (lines.push(conversationLine(conversation, ctx, false)) === count) break;
  }
  return (
    lines.join("\n") || noteLine(args.topic ? `No recent conversation mentions "${args.topic}".` : noConversation(ctx))
  );
}

export function handoff(args: ArgsOf<typeof handoffDirective>, ctx: Context): string {
  if (ctx.isMidConversation) return noteLine("This conversation continues after a compaction.");
  const found = findHandoff(ctx, { assistant: args.from });
  return found ? formatHandoff(found, ctx).text : noteLine(noConversation(ctx));
}
