// Some assistants' transcripts have no documented format. Their prompts are what a checkpoint can go by.
import { assistantName } from "../../core/assistant-files.ts";
import type { Context } from "../../core/context.ts";
import type { Assistant } from "../../services/assistants/store.ts";
import { ASSISTANTS as READABLE } from "../../services/transcripts/settings.ts";
import { oneLine } from "../../text/markdown.ts";
import type { ConversationMarks } from "./marks.ts";
import type { HookInput } from "./protocol.ts";

export const MAX_SHOWN_LENGTH = 1200;

/** The name that its transcripts are read under, if they can be. */
export function readerOf({ name }: Assistant): (typeof READABLE)[number] | undefined {
  return READABLE.find((reader) => assistantName(reader) === name);
}

/** These have an editor version, whose conversations may be missing from what their reader finds. */
const READ_IN_PART = ["copilot", "cline", "cursor"];

export function mayLackTranscript(assistant: Assistant): boolean {
  return !readerOf(assistant) || READ_IN_PART.includes(assistant.name);
}

export function noteRequest({ prompt }: HookInput, marks: ConversationMarks, ctx: Context): void {
  if (!prompt?.trim()) return;
  const request = oneLine(ctx.redact(prompt), MAX_SHOWN_LENGTH);
  const goal = marks.read().requests?.goal;
  marks.add({ requests: goal ? { goal, latestRequest: request } : { goal: request } });
}
