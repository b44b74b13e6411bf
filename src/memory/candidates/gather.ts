// Reads the conversations that have changed. A hook reads the ends of a few recent ones, and a review all the rest.
import type { Context } from "../../core/context.ts";
import { isMap, isText, StoredJson } from "../../core/stored-json.ts";
import { withProgress } from "../../core/terminal.ts";
import { VERSION } from "../../core/version.ts";
import { conversationChanges, conversationName, type Look } from "../../services/transcripts/changes.ts";
import { type Message, messagesOf } from "../../services/transcripts/messages.ts";
import type { Conversation } from "../../services/transcripts/store.ts";
import { oneLine } from "../../text/markdown.ts";
import { randomHex } from "../../text/scalars.ts";
import { mentionsIn, withMentions } from "./mentions.ts";
import {
  currentOwner,
  type Gathered,
  type Mention,
  ownerForWriting,
  readGathered,
  recordPath,
  writeGathered,
} from "./records.ts";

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
function reread(messages: Message[], conversation: Conversation, earlier: readonly Mention[] = []): Mention[] {
  const isHeld = ({ text }: Mention): boolean =>
    messages.some((message) => message.role === "user" && oneLine(message.text).includes(text));
  return [...mentionsIn(messages, conversation), ...earlier.filter((one) => one.isProposed && isHeld(one))];
}

export function stateOf({ transcript }: Conversation): string {
  return Bun.hash(`${conversationName(transcript)} ${transcript.signature}`).toString(36);
}

/** For a hook, with the conversations that it has already found. Its cost does not grow with the others. */
export function gatherRecent(recent: readonly Conversation[], ctx: Context): Gathered {
  const stored = readGathered(currentOwner(ctx), ctx);
  const unread = recent.slice(0, MAX_RECENT).filter((conversation) => !stored.read?.includes(stateOf(conversation)));
  if (unread.length === 0) return stored;
  const changed: Gathered["mentions"] = {};
  for (const conversation of unread) {
    const name = conversationName(conversation.transcript);
    const messages = messagesOf(conversation, ctx, { tail: RECENT_TAIL_BYTES });
    const unseen = stored.mentions[name]?.filter(({ time }) => time < (messages[0]?.time ?? Infinity)) ?? [];
    changed[name] = [...new Set([...unseen, ...reread(messages, conversation, stored.mentions[name])])];
  }
  return changeGathered(
    ({ mentions, stamp, read = [] }) => ({
      mentions: withMentions(mentions, changed),
      stamp,
      read: [...unread.map(stateOf), ...read].slice(0, MAX_REMEMBERED),
    }),
    ctx,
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
  const gone = Object.keys(stored.mentions).filter((name) => !(name in look.own));
  if (changed.length + gone.length === 0) return stored;
  const found: Gathered["mentions"] = Object.fromEntries(gone.map((name) => [name, []]));
  for (const conversation of withProgress(changed, "Reading conversations", ctx.host)) {
    const name = conversationName(conversation.transcript);
    found[name] = reread(messagesOf(conversation, ctx), conversation, stored.mentions[name]);
  }
  const stamp = `${VERSION} ${randomHex(8)}`;
  const gathered = changeGathered(({ mentions }) => ({ mentions: withMentions(mentions, found), stamp }), ctx);
  if (!ctx.leavesNoTrace) LOOK.write(recordPath(ownerForWriting(ctx), "look", ctx), { stamp, look });
  return gathered;
}
