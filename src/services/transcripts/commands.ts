import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { startProgress } from "../../core/terminal.ts";
import { wordFinder } from "../../search/words.ts";
import { Failure } from "../../system/failure.ts";
import { codeSpan, oneLine, plural, quoted } from "../../text/markdown.ts";
import { formatTimestamp } from "../../text/time.ts";
import type { handoffCommand, listCommand, searchCommand, showCommand } from "./feature.ts";
import { conversationData, conversationLine, noConversation } from "./format.ts";
import { findHandoff } from "./handoff.ts";
import { formatHandoff } from "./handoff-text.ts";
import { type Conversation, conversations, readEvents, requireConversation } from "./store.ts";
import type { Event } from "./transcript.ts";

const MAX_SHOWN_LENGTH = 4000;
const MAX_COMMAND_LENGTH = 200;
const SNIPPET_LEAD = 60;
const SNIPPET_LENGTH = 200;

export function handoff(args: ArgsOf<typeof handoffCommand>, ctx: Context): Report {
  ctx.requireWorkspace();
  const found = findHandoff(ctx, { assistant: args.from, session: args.session });
  if (!found) return { data: null, text: () => noConversation(ctx) };
  const { text, digest } = formatHandoff(found, ctx);
  return { data: { ...digest, text }, text: () => text };
}

function leftOut(count: number, noun: string): string[] {
  return count > 0 ? [`… and ${plural(count, noun)}; raise --limit to see more.`] : [];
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

function targetOf({ command, files, uses }: Extract<Event, { kind: "call" }>): string {
  return command ?? (uses && uses.kind !== "mcp" ? uses.name : files.join(" "));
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
  const kept: ShownMessage[] = [];
  let total = 0;
  for (const event of readEvents(conversation.transcript, ctx, { inherited: true })) {
    if (event.kind === "gap") continue;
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

/** From the first message that holds every word, in any of its forms. */
function snippetOf(conversation: Conversation, words: readonly string[], ctx: Context): string | undefined {
  const finders = words.map(wordFinder);
  const find = (text: string): number => {
    const lower = text.toLowerCase();
    return finders.every((finder) => finder(lower) >= 0) ? (finders[0]?.(lower) ?? 0) : -1;
  };
  for (const event of readEvents(conversation.transcript, ctx)) {
    if (event.kind === "gap" || event.kind === "result") continue;
    const text = event.kind === "call" ? targetOf(event) : event.text;
    if (find(text) < 0) continue;
    // Matching again after masking keeps a search from confirming a guess at a secret.
    const masked = conversation.redact(text);
    const at = find(masked);
    if (at < 0) continue;
    const start = Math.max(0, at - SNIPPET_LEAD);
    return (start > 0 ? "…" : "") + oneLine(masked.slice(start), SNIPPET_LENGTH).toWellFormed();
  }
  return find(conversation.title) < 0 ? undefined : conversation.title;
}

export function search(args: ArgsOf<typeof searchCommand>, ctx: Context): Report {
  ctx.requireWorkspace();
  const words = args.query.join(" ").toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) throw new Failure("the query is empty", { hint: "Give a word to look for.", exitCode: 2 });
  const progress = startProgress(ctx.host, "Searching conversations");
  const hits: { conversation: Conversation; snippet: string }[] = [];
  let unsearched = 0;
  let done = 0;
  for (const conversation of conversations(ctx, { assistant: args.from, everywhere: args.all })) {
    progress.update(++done);
    if (hits.length === args.limit) unsearched++;
    else {
      const snippet = snippetOf(conversation, words, ctx);
      if (snippet !== undefined) hits.push({ conversation, snippet });
    }
  }
  progress.finish();
  const lines = hits.map(({ conversation, snippet }) => `${conversationLine(conversation, ctx, true)}\n  > ${snippet}`);
  return {
    data: {
      results: hits.map(({ conversation, snippet }) => ({ ...conversationData(conversation, ctx), snippet })),
      unsearched,
    },
    text: () => [...lines, ...leftOut(unsearched, "unsearched conversation")].join("\n") || "No conversation matches.",
  };
}
