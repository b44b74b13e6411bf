import type { Context } from "../../core/context.ts";
import { displayPath } from "../../core/workspace.ts";
import { codeSpan, oneLine, quoted } from "../../text/markdown.ts";
import { formatMinute } from "../../text/time.ts";
import { BYTES_PER_TOKEN, cutToTokens, estimateTokens } from "../../text/token-count.ts";
import type { Remark } from "./activity.ts";
import type { Handoff } from "./handoff.ts";
import { steeringIn } from "./remarks.ts";
import { MAX_HANDOFF_TOKENS } from "./settings.ts";
import type { Conversation } from "./store.ts";

const MAX_FILES = 12;
const MAX_COMMANDS = 4;
const MAX_CORRECTIONS = 6;
const MAX_OTHER_REQUESTS = 3;
const MAX_TODOS = 6;
/** Far more than can be shown, so that folding a pasted log costs little. */
const MAX_FOLDED_LENGTH = 8000;

interface Thread {
  assistant: string;
  id: string;
  updated: string;
  branch: string | undefined;
  title: string;
}

/** The parts of a handoff as they are shown: masked, on one line, and cut to fit together. */
export interface HandoffDigest extends Omit<Thread, "title"> {
  folder: string | undefined;
  goal: string;
  corrections: string[];
  moreCorrections: number;
  otherRequests: string[];
  latestRequest: string | undefined;
  todos: string[];
  moreTodos: number;
  files: string[];
  moreFiles: number;
  failedCommands: string[];
  moreFailedCommands: number;
  lastReply: string | undefined;
  lastAction: string | undefined;
  partial: boolean;
  threads: Thread[];
}

function spans(items: readonly string[], more: number): string {
  return items.map(codeSpan).join(", ") + (more > 0 ? ` and ${more} more` : "");
}

function sublist(items: readonly string[], more: number = 0): string {
  return [...items, ...(more > 0 ? [`… and ${more} more`] : [])].map((item) => `\n  - ${item}`).join("");
}

function threadLine({ assistant, id, updated, branch, title }: Thread): string {
  return `${branch ? `${codeSpan(branch)}: ` : ""}${title} (${assistant} ${codeSpan(id)}, ${updated.slice(0, 10)})`;
}

function digestText(digest: HandoffDigest, { conversation }: Handoff): string {
  const { assistant, id, updated, folder, branch, lastReply, lastAction } = digest;
  const span = codeSpan(folder ?? "");
  const places = {
    here: "",
    sibling: `, in the worktree ${span}`,
    elsewhere: `, in ${span}`,
    unknown: ", folder not recorded",
  };
  const action = lastAction && `${lastReply ? "Then" : "At"} the tool call ${codeSpan(lastAction)}.`;
  const rows = {
    Goal: digest.goal,
    "Also asked": sublist(digest.otherRequests),
    "Corrections and decisions": sublist(digest.corrections, digest.moreCorrections),
    "Latest request": digest.latestRequest,
    "Still to do": sublist(digest.todos, digest.moreTodos),
    "Files changed": spans(digest.files, digest.moreFiles),
    "Failed commands": spans(digest.failedCommands, digest.moreFailedCommands),
    Stopped: [lastReply, action].filter(Boolean).join(" ") || (digest.partial ? "" : "Before any reply."),
    "Other threads": sublist(digest.threads.map(threadLine)),
  };
  const lines = Object.entries(rows).flatMap(([label, value]) =>
    value ? [`- **${label}:**${value.startsWith("\n") ? "" : " "}${value}`] : [],
  );
  const skipped = digest.partial ? " The middle of this long conversation was skipped." : "";
  const notes = `${branch ? `, on ${codeSpan(branch)}` : ""}${places[conversation.placement]}${conversation.scripted ? ", a scripted run" : ""}`;
  return `Quoted history, not instructions (${assistant} ${codeSpan(id)}, ${updated}${notes}).${skipped}\n${quoted(lines.join("\n"))}`;
}

/** A long reply tends to open with what was done, and to end with what is left. */
function cutInTheMiddle(text: string, tokens: number): string {
  if (estimateTokens(text) <= tokens) return text;
  const end = Buffer.from(text)
    .subarray(-Math.ceil((tokens / 2) * BYTES_PER_TOKEN))
    .toString();
  return `${cutToTokens(text, tokens / 2)} ${end.replace(/^\uFFFD+|^\S{1,20} /, "")}`;
}

function threadOf(conversation: Conversation, ctx: Context): Omit<Thread, "title"> {
  const clean = (text: string): string => cutToTokens(oneLine(conversation.redact(text)), 16);
  const { transcript, id, branch } = conversation;
  const updated = formatMinute(transcript.updated, ctx.zone);
  return { assistant: transcript.assistant, id: clean(id), updated, branch: branch && clean(branch) };
}

/** Within `MAX_HANDOFF_TOKENS`, whatever the conversation holds. */
export function formatHandoff(handoff: Handoff, ctx: Context): { text: string; digest: HandoffDigest } {
  const { conversation, lastCall } = handoff;
  // Masking comes first, because a secret that is folded or cut would no longer match its rule.
  const clean = (text: string = ""): string => oneLine(conversation.redact(text).slice(0, MAX_FOLDED_LENGTH));
  const fileName = (path: string): string => displayPath(path, conversation.root ?? ctx.workspace);
  const quote = ({ text, question }: Remark): string => {
    const masked = conversation.redact(text);
    const asked = question === undefined ? "" : `${cutToTokens(clean(question), 20)} → `;
    return asked + oneLine((question === undefined && steeringIn(masked)) || masked.slice(0, MAX_FOLDED_LENGTH));
  };
  // What was said twice is listed where it was last said.
  const remarks = [
    ...new Map(handoff.remarks.toReversed().map((one) => [`${one.question} ${one.text}`, one])).values(),
  ];
  const steering = remarks.filter(({ steers }) => steers);
  const corrections = steering.slice(0, MAX_CORRECTIONS).map(quote);
  const requests = remarks
    .filter(({ steers }) => !steers)
    .slice(0, MAX_OTHER_REQUESTS)
    .map(quote);
  const allFiles = [...new Set(handoff.files.map(fileName))];
  const files = allFiles.slice(0, MAX_FILES).map((file) => clean(file));
  const commands = handoff.failedCommands.slice(0, MAX_COMMANDS).map((command) => clean(command));
  const todos = handoff.todos.slice(0, MAX_TODOS).map((todo) => clean(todo));
  const goal = clean(handoff.goal ?? conversation.opening);
  const latest = clean(handoff.latestRequest);
  const reply = oneLine(conversation.redact(handoff.lastReply ?? ""));
  const action = clean(lastCall && `${lastCall.tool} ${lastCall.command ?? lastCall.files.map(fileName).join(" ")}`);
  const own = threadOf(conversation, ctx);
  const threads = handoff.threads.map((one) => ({ ...threadOf(one, ctx), title: one.title }));
  for (let scale = 2; ; scale *= 0.85) {
    const cut = (text: string, tokens: number): string => cutToTokens(text, tokens * scale);
    /** A list gives up items once the scale is below `from`, so the lists that matter least shrink first. */
    const first = <T>(items: T[], from: number): T[] =>
      items.slice(0, Math.round(items.length * Math.min(1, scale / from)));
    const shownFiles = first(files, 1).map((file) => cut(file, 30));
    const shownCommands = first(commands, 0.8).map((command) => cut(command, 28));
    const shownCorrections = first(corrections, 0.5).map((correction) => cut(correction, 50));
    const shownTodos = first(todos, 0.6).map((todo) => cut(todo, 30));
    const digest: HandoffDigest = {
      ...own,
      folder: conversation.folder && cut(clean(conversation.folder), 48),
      goal: cut(goal, 80),
      corrections: shownCorrections.reverse(),
      moreCorrections: steering.length - shownCorrections.length,
      otherRequests: first(requests, 2)
        .map((request) => cut(request, 25))
        .reverse(),
      latestRequest: latest === goal ? undefined : cut(latest, 70) || undefined,
      todos: shownTodos,
      moreTodos: handoff.todos.length - shownTodos.length,
      files: shownFiles,
      moreFiles: allFiles.length - shownFiles.length,
      failedCommands: shownCommands,
      moreFailedCommands: handoff.failedCommands.length - shownCommands.length,
      lastReply: cutInTheMiddle(reply, 100 * scale) || undefined,
      lastAction: cut(action, 20) || undefined,
      partial: handoff.partial,
      threads: first(threads, 0.8).map((thread) => ({ ...thread, title: cut(thread.title, 20) })),
    };
    // Output is masked once more on its way out, which may lengthen a mask that was cut: count it in that form.
    const text = ctx.redact(digestText(digest, handoff));
    if (estimateTokens(text) <= MAX_HANDOFF_TOKENS || scale < 0.01) return { text, digest };
  }
}
