// Turns what was said in one conversation into mentions, and keeps a project's mentions in order.

import type { Message } from "../../services/transcripts/messages.ts";
import type { Conversation } from "../../services/transcripts/store.ts";
import { oneLine } from "../../text/markdown.ts";
import { redactBuiltIn } from "../../text/redaction.ts";
import { hashAmong, tagOf } from "./identity.ts";
import { DuplicateIndex, wordingOf } from "./likeness.ts";
import type { Gathered, Mention } from "./records.ts";
import { findSecret } from "./sensitive.ts";
import { LASTING, POSSIBLE, type Statement, statementsIn } from "./statements.ts";

const CONTEXT_LENGTH = 160;
const CLUE_LENGTH = 5;
/** A start hook reads them all. The oldest of those that are only possibly lasting go first. */
const MAX_MENTIONS = 1000;

function masked(text: string, { redact }: Conversation): string {
  return oneLine(redactBuiltIn(redact(text)));
}

function wordsAround(statement: string, message: string): string | undefined {
  const at = Math.max(0, message.indexOf(statement.slice(1)) - 1);
  const start = Math.max(0, at - CONTEXT_LENGTH);
  const around = oneLine(message.slice(start), at - start + statement.length + CONTEXT_LENGTH);
  return around.length <= statement.length ? undefined : (start > 0 ? "…" : "") + around;
}

/** Undefined for a statement that holds a secret. Its id is given by `withMentions`. */
export function mentionOf(
  { text, score }: Statement,
  message: Message,
  earlier: Message | undefined,
  conversation: Conversation,
): Mention | undefined {
  if (findSecret(text, conversation.redact)?.hasValue) return undefined;
  const { id: session, folder, transcript } = conversation;
  const said = masked(message.text, conversation);
  // A secret of several lines or sentences is recognised only whole.
  if (said.includes("[REDACTED") && !said.includes(text.slice(1))) return undefined;
  const reply = earlier?.role === "assistant" ? masked(earlier.text, conversation) : "";
  const before = reply.length > CONTEXT_LENGTH ? `…${reply.slice(-CONTEXT_LENGTH).toWellFormed()}` : reply || undefined;
  const { assistant, path } = transcript;
  return {
    id: "",
    text,
    score,
    time: message.time,
    assistant,
    session,
    path,
    folder,
    said: wordsAround(text, said),
    before,
  };
}

export function mentionsIn(messages: readonly Message[], conversation: Conversation, minScore: number = 0): Mention[] {
  return messages.flatMap((message, at) =>
    (message.role === "user" ? statementsIn(message.text) : []).flatMap(
      (statement) =>
        (statement.score >= minScore && mentionOf(statement, message, messages[at - 1], conversation)) || [],
    ),
  );
}

/** A repeat differs in one word at most, so it holds the start of one of a text's two longest. */
function clueTo({ text }: Mention): string[] {
  const words = text.toLowerCase().match(/\w+/g) ?? [""];
  return words
    .sort((a, b) => b.length - a.length)
    .slice(0, 2)
    .map((word) => word.slice(0, CLUE_LENGTH));
}

/** A repeat takes the id of what it repeats. */
function giveIds(mentions: readonly Mention[]): void {
  const fresh = mentions.filter(({ id }) => id === "").sort((a, b) => a.time - b.time);
  if (fresh.length === 0) return;
  const byId = new Map(mentions.flatMap((mention) => (mention.id ? [[mention.id, mention]] : [])));
  const clues = [...new Set(fresh.flatMap(clueTo))];
  const index = new DuplicateIndex<string>();
  // Indexing them all would be most of a hook's work.
  for (const [id, { text }] of byId) {
    const lower = text.toLowerCase();
    if (clues.some((clue) => lower.includes(clue))) index.add(wordingOf(text), id);
  }
  for (const mention of fresh) {
    const wording = wordingOf(mention.text);
    mention.id = index.find(wording) ?? tagOf(hashAmong(mention.text, byId));
    if (byId.has(mention.id)) continue;
    byId.set(mention.id, mention);
    index.add(wording, mention.id);
  }
}

export function mostWorthKeeping<M extends Mention>(mentions: readonly M[]): M[] {
  const tier = ({ score }: Mention): number => Number(score >= LASTING) + Number(score >= POSSIBLE);
  return mentions.toSorted((a, b) => tier(b) - tier(a) || b.time - a.time).slice(0, MAX_MENTIONS);
}

/** Replaces the mentions of some conversations. What was there before keeps its id. */
export function withMentions(stored: Gathered["mentions"], changed: Gathered["mentions"]): Gathered["mentions"] {
  for (const [name, mentions] of Object.entries(changed)) {
    const ids = new Map(stored[name]?.map(({ text, id }) => [text, id]));
    for (const mention of mentions) mention.id ||= ids.get(mention.text) ?? "";
  }
  const merged = Object.entries({ ...stored, ...changed });
  const best = mostWorthKeeping(merged.flatMap(([, mentions]) => mentions));
  giveIds(best);
  const kept = new Set(best);
  const lists = merged.map(([name, mentions]) => [name, mentions.filter((mention) => kept.has(mention))] as const);
  return Object.fromEntries(lists.filter(([, mentions]) => mentions.length > 0));
}
