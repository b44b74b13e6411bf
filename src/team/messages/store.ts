import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { readRecords } from "../../core/records.ts";
import { readText } from "../../core/text-files.ts";
import { Failure } from "../../system/failure.ts";
import { exists, listNames } from "../../system/files.ts";
import { capLines } from "../../text/markdown.ts";
import { ANYONE, MAX_MESSAGE_BYTES, type Message, newestFirst, parseMessage } from "./record.ts";
import { INBOX } from "./settings.ts";

export type { Message } from "./record.ts";

const MAX_CANDIDATES_NAMED = 5;

export interface Selection {
  unread?: boolean;
  /** Includes dismissed messages. */
  all?: boolean;
  recipient?: string;
}

/** The folder that is written to, and then the one that the Python Perseus 1.0.5 used. */
export function inboxFolders(ctx: Context): string[] {
  return ctx.identity.storedNames.map((hash) => join(ctx.setting(INBOX.store), hash));
}

/** Newest first. */
export function listMessages(ctx: Context, { unread, all, recipient }: Selection = {}): Message[] {
  const paths = inboxFolders(ctx)
    .filter(exists)
    .flatMap((folder) =>
      listNames(folder)
        .filter((name) => name.endsWith(".yaml") && !name.startsWith("."))
        .map((name) => join(folder, name)),
    );
  const read = (path: string): Message => parseMessage(readText(path, MAX_MESSAGE_BYTES), path, ctx.zone);
  const addressees = recipient === undefined ? undefined : [recipient.toLowerCase(), ANYONE];
  return readRecords(paths, "message", read, ctx)
    .filter((message) => (all || !message.dismissedAt) && !(unread && message.readAt))
    .filter((message) => addressees?.includes(message.recipient.toLowerCase()) ?? true)
    .sort(newestFirst);
}

/** By its id, a unique start of it, or `latest`: the newest that is not dismissed. */
export function findMessage(typed: string, ctx: Context): Message {
  const name = typed.trim().toLowerCase();
  const messages = listMessages(ctx, { all: name !== "latest" });
  const exact = name === "latest" ? messages[0] : messages.find(({ id }) => id === typed);
  // An id may be given without its random digits, though that is also how the next one of its second starts.
  const byStem = messages.filter(({ id }) => id.replace(/-[0-9a-f]{8}$/, "") === typed);
  const byStart = messages.filter(({ id }) => name !== "" && id.toLowerCase().startsWith(name));
  const found = exact ? [exact] : byStem.length > 0 ? byStem : byStart;
  const [message, second] = found;
  if (!message) throw new Failure(`no message "${typed}"`, { hint: "`perseus inbox list --all` shows the ids." });
  if (!second) return message;
  const ids = found.map(({ id }) => id);
  throw new Failure(`"${typed}" fits ${ids.length} messages: ${capLines(ids, MAX_CANDIDATES_NAMED, "").join(", ")}`, {
    hint: "Give more of the id.",
  });
}
