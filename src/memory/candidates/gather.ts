// Reads the conversations that have changed. A hook reads the ends of a few recent ones, and a review all the rest.
import type { Context } from "../../core/context.ts";
import { isMap, isText, StoredJson } from "../../core/stored-json.ts";
import { withProgress } from "../../core/terminal.ts";
import { VERSION } from "../../core/version.ts";
import { storedVectors } from "../../search/vector-store.ts";
import { conversationChanges, conversationName, type Look } from "../../services/transcripts/changes.ts";
import { type Message, messagesOf } from "../../services/transcripts/messages.ts";
import type { Conversation } from "../../services/transcripts/store.ts";
import { oneLine } from "../../text/markdown.ts";
import { randomHex } from "../../text/scalars.ts";
import { exclusionTest } from "./exclusion.ts";
import { mentionsIn, mostWorthKeeping, withMentions } from "./mentions.ts";
import {
  currentOwner,
  type Gathered,
  type Mention,
  ownerForWriting,
  readGathered,
  recordPath,
  writeGathered,
} from "./records.ts";
import { POSSIBLE, withMeaning, withMeaningIfDoubtful } from "./statements.ts";

const MAX_RECENT = 8;
const RECENT_TAIL_BYTES = 2 * 1024 * 1024;
/** Enough for the recent conversations of several worktrees. */
const MAX_REMEMBERED = 64;
const LOOK = new StoredJson<{ stamp: string; look: Look }>({
  version: 1,
  shape: { stamp: isText, look: (look) => isMap(look) && isMap(look.own) && isMap(look.passed) },
  maxBytes: 256 * 1024 * 1024,
});

/** Under the lock, `change` gets what is stored by then. Gives the result, which a mere look does not store. */
export function changeGathered(change: (stored: Gathered) => Gathered, ctx: Context): Gathered {
  if (ctx.leavesNoTrace) return change(readGathered(currentOwner(ctx), ctx));
  const owner = ownerForWriting(ctx);
  return ctx.locked(recordPath(owner, "gathered", ctx), () => {
    const gathered = change(readGathered(currentOwner(ctx), ctx));
    writeGathered(owner, gathered, ctx);
    return gathered;
  });
}

/** What a model proposed stays for as long as the conversation holds it. */
function stillProposed(messages: readonly Message[], earlier: readonly Mention[] = []): Mention[] {
  const isHeld = ({ text }: Mention): boolean =>
    messages.some((message) => message.role === "user" && oneLine(message.text).includes(text));
  return earlier.filter((mention) => mention.isProposed && isHeld(mention));
}

interface Mentioned {
  name: string;
  /** Scored by their cues alone. */
  fresh: Mention[];
  /** Earlier mentions that this reading could not have found. */
  kept: Mention[];
}

/** Only as many are encoded as can be kept. */
function judged(readings: readonly Mentioned[], effort: "hook" | "all", ctx: Context): Gathered["mentions"] {
  const fresh = readings.flatMap(({ name, fresh }) => fresh.map((mention) => ({ ...mention, name })));
  const weigh = effort === "hook" ? withMeaningIfDoubtful : withMeaning;
  const byName = Map.groupBy(weigh(mostWorthKeeping(fresh), storedVectors(ctx, effort)), ({ name }) => name);
  return Object.fromEntries(
    readings.map(({ name, kept }) => [
      name,
      [...kept, ...(byName.get(name) ?? []).map(({ name: _, ...mention }) => mention)],
    ]),
  );
}

function stateOf({ transcript }: Conversation): string {
  return Bun.hash(`${conversationName(transcript)} ${transcript.signature}`).toString(36);
}

/** For a hook, with the conversations that it has already found. Its cost does not grow with the others. */
export function gatherRecent(recent: readonly Conversation[], ctx: Context): Gathered {
  const stored = readGathered(currentOwner(ctx), ctx);
  const unread = recent.slice(0, MAX_RECENT).filter((conversation) => !stored.read?.includes(stateOf(conversation)));
  if (unread.length === 0) return stored;
  const readings = unread.map((conversation): Mentioned => {
    const name = conversationName(conversation.transcript);
    const messages = messagesOf(conversation, ctx, { tail: RECENT_TAIL_BYTES });
    // What an earlier reading found is not judged again: that one may have had more time.
    const earlier = stored.mentions[name] ?? [];
    const start = messages[0]?.time ?? Infinity;
    const said = mentionsIn(messages, conversation, POSSIBLE);
    const typed = messages.flatMap(({ role, text }) => (role === "user" && earlier.length > 0 ? oneLine(text) : []));
    const kept = earlier.filter(({ text, time }) => time < start || typed.some((one) => one.includes(text.slice(1))));
    const isKnown = ({ text, time }: Mention): boolean => earlier.some((one) => one.text === text && one.time === time);
    return { name, fresh: said.filter((mention) => !isKnown(mention)), kept };
  });
  const changed = judged(readings, "hook", ctx);
  return changeGathered(
    ({ mentions, stamp, read = [] }) => ({
      mentions: withMentions(mentions, changed),
      stamp,
      read: [...unread.map(stateOf), ...read].slice(0, MAX_REMEMBERED),
    }),
    ctx,
  );
}

/**
 * The conversations whose mentions must go: those that are excluded, and those of which a rewind has left nothing.
 * Mentions outlive a deleted transcript and a removed worktree, since assistants clear these away unasked.
 */
function withdrawn({ mentions }: Gathered, look: Look, ctx: Context): string[] {
  const isExcluded = exclusionTest(ctx);
  return Object.keys(mentions).filter(
    (name) => !(name in look.own) && (look.passed[name] || mentions[name]?.some(isExcluded)),
  );
}

/** Brings the mentions up to date with all the project's conversations. Unchanged ones are not opened. */
export function gatherAll(ctx: Context): Gathered {
  const owner = currentOwner(ctx);
  const stored = readGathered(owner, ctx);
  const last = owner === undefined ? undefined : LOOK.read(recordPath(owner, "look", ctx));
  // Another release has other cues.
  const earlier = last?.stamp === stored.stamp && last?.stamp.startsWith(`${VERSION} `) ? last.look : undefined;
  const { changed, look } = conversationChanges(ctx, earlier);
  const gone = withdrawn(stored, look, ctx);
  if (changed.length + gone.length === 0) return stored;
  const readings = Array.from(withProgress(changed, "Reading conversations", ctx.host), (conversation): Mentioned => {
    const name = conversationName(conversation.transcript);
    const messages = messagesOf(conversation, ctx);
    return { name, fresh: mentionsIn(messages, conversation), kept: stillProposed(messages, stored.mentions[name]) };
  });
  const found = { ...Object.fromEntries(gone.map((name) => [name, []])), ...judged(readings, "all", ctx) };
  const stamp = `${VERSION} ${randomHex(8)}`;
  const gathered = changeGathered(({ mentions }) => ({ mentions: withMentions(mentions, found), stamp }), ctx);
  if (!ctx.leavesNoTrace) LOOK.write(recordPath(ownerForWriting(ctx), "look", ctx), { stamp, look });
  return gathered;
}
