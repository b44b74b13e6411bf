import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { Failure } from "../../system/failure.ts";
import { codeSpan, oneLine, quoted } from "../../text/markdown.ts";
import { formatTimestamp } from "../../text/time.ts";
import type { handoffCommand, listCommand, showCommand } from "./feature.ts";
import { conversationData, conversationLine, leftOut, noConversation, targetOf } from "./format.ts";
import { findHandoff } from "./handoff.ts";
import { formatHandoff } from "./handoff-text.ts";
import { type Conversation, conversations, readEvents, requireConversation } from "./store.ts";

const MAX_SHOWN_LENGTH = 4000;
const MAX_COMMAND_LENGTH = 200;
/** How many messages are shown on each side of the one asked for. */
const AROUND = 3;

export function handoff(args: ArgsOf<typeof handoffCommand>, ctx: Context): Report {
  ctx.requireWorkspace();
  const found = findHandoff(ctx, { assistant: args.from, session: args.session });
  if (!found) return { data: null, text: () => noConversation(ctx) };
  const { text, digest } = formatHandoff(found, ctx);
  return { data: { ...digest, text }, text: () => text };
}

export function list(args: ArgsOf<typeof listCommand>, ctx: Context): Report {
  ctx.requireWorkspace();
  const shown: Conversation[] = [];
  let more = 0;
  for (const conversation of conversations(ctx, { assistant: args.from, everywhere: args.all })) {
    if (shown.length < args.limit) shown.push(conversation);
    else more++;
  }
  const lines = [...shown.map((one) => conversationLine(one, ctx, true)), ...leftOut(more, "older conversation")];
  return {
    data: { sessions: shown.map((one) => conversationData(one, ctx)), more },
    text: () =>
      lines.join("\n") || (args.all ? "No conversation found." : noConversation(ctx, " --all lists every project's.")),
  };
}

interface ShownMessage {
  role: "user" | "script" | "assistant" | "tool";
  time: number | undefined;
  text: string;
  /** Of a tool call. */
  id?: string;
  failed?: true;
}

function shownText({ role, text }: ShownMessage, conversation: Conversation): string {
  const masked = conversation.redact(text);
  if (role === "tool") return oneLine(masked, MAX_COMMAND_LENGTH);
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they must not reach a terminal
  const plain = masked.slice(0, MAX_SHOWN_LENGTH).replace(/[\x00-\x08\x0b-\x1f\x7f-\x9f]/g, "");
  return masked.length > MAX_SHOWN_LENGTH ? `${plain.toWellFormed()}…` : plain;
}

export function show(args: ArgsOf<typeof showCommand>, ctx: Context): Report {
  const conversation = requireConversation(ctx, args.id, args.from);
  if (args.here && conversation.placement !== "here" && conversation.placement !== "sibling") {
    throw new Failure(`the conversation ${conversation.id} is not this project's`, {
      hint: "Use an id that a search here gave.",
    });
  }
  const { around } = args;
  const kept: ShownMessage[] = [];
  let total = 0;
  let messages = 0;
  // `recall` numbers a fork's messages without those that it took from its parent.
  for (const event of readEvents(conversation.transcript, ctx, { inherited: around === undefined })) {
    if (event.kind === "gap") continue;
    if (event.kind === "user" || event.kind === "assistant") messages++;
    if (around !== undefined && messages > around + AROUND) break;
    if (around !== undefined && messages < around - AROUND) continue;
    if (event.kind === "result") {
      const entry = event.failed && kept.findLast(({ id }) => id === event.id);
      if (entry) entry.failed = true;
      continue;
    }
    const { time } = event;
    if (event.kind === "call")
      kept.push({ role: "tool", time, id: event.id, text: `${event.tool} ${targetOf(event)}` });
    else
      kept.push({
        role: event.kind === "user" && conversation.scripted ? "script" : event.kind,
        time,
        text: event.text,
      });
    if (++total > args.limit) kept.shift();
  }
  if (around !== undefined && around > messages) {
    throw new Failure(`the conversation has no message ${around}`, { hint: `Its last is ${messages}.`, exitCode: 2 });
  }
  const entries = kept.map((entry) => ({
    role: entry.role,
    time: entry.time === undefined ? null : formatTimestamp(entry.time, ctx.zone),
    text: shownText(entry, conversation),
    failed: entry.failed,
  }));
  const blocks = entries.map(({ role, text, failed }) =>
    role === "tool" ? `**tool:** ${codeSpan(text)}${failed ? " (failed)" : ""}` : `**${role}:**\n${quoted(text)}`,
  );
  const earlier = total - kept.length;
  return {
    data: { ...conversationData(conversation, ctx), entries, earlier },
    text: () =>
      [conversationLine(conversation, ctx, true).slice(2), ...blocks, ...leftOut(earlier, "earlier item")].join("\n\n"),
  };
}
