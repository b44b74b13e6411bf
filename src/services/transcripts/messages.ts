import type { Context } from "../../core/context.ts";
import { type Conversation, readEvents } from "./store.ts";
import type { Extent, Use, Via } from "./transcript.ts";

export interface Message {
  /** Its place among the conversation's messages, from 0. A rewind gives later places to new messages. */
  index: number;
  /** A `user` message is always the person's own words. */
  role: "user" | "assistant";
  /** Its own, or where the assistant records none, that of the message before or of the conversation's start. */
  time: number;
  /** Not masked: pass it through `conversation.redact` before it is cut, stored or shown. */
  text: string;
  /** An answer follows the message that holds its question. */
  via: Via | undefined;
  /** For a prompt, what it invoked, then what the assistant used up to the next prompt. Each is named once. */
  uses: Use[];
}

/** What was said, without tool calls, rewound turns or the history that a fork took from its parent. */
export function messagesOf(conversation: Conversation, ctx: Context, extent?: Extent): Message[] {
  const messages: Message[] = [];
  let uses: Use[] = [];
  for (const event of readEvents(conversation.transcript, ctx, extent)) {
    if (event.kind === "gap" || event.kind === "result") continue;
    if (event.kind !== "call") {
      const via = event.kind === "user" ? event.via : undefined;
      const isPrompt = event.kind === "user" && !via;
      if (isPrompt) uses = [];
      const time = event.time ?? messages.at(-1)?.time ?? conversation.started;
      messages.push({
        index: messages.length,
        role: event.kind,
        time,
        text: event.text,
        via,
        uses: isPrompt ? uses : [],
      });
    }
    const use = event.kind === "assistant" ? undefined : event.uses;
    if (use && !uses.some(({ kind, name }) => kind === use.kind && name === use.name)) uses.push(use);
  }
  return messages;
}
