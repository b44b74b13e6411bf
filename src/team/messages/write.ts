import { dirname, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { storableLine, storableText } from "../../core/records.ts";
import { editText } from "../../core/text-files.ts";
import { listNames } from "../../system/files.ts";
import { createFile, sweepTemporaries } from "../../system/writes.ts";
import { randomHex } from "../../text/scalars.ts";
import { formatTimestamp, wallClock } from "../../text/time.ts";
import { setYamlFields } from "../../text/yaml-edit.ts";
import { formatYaml } from "../../text/yaml-write.ts";
import { FORMAT_VERSION, type Message, parseMessage } from "./record.ts";
import { INBOX } from "./settings.ts";
import { inboxFolders } from "./store.ts";

const MAX_SUBJECT_LENGTH = 1000;
const MAX_NAME_LENGTH = 200;
const MAX_BODY_LENGTH = 200_000;
const MAX_NAME_IN_ID = 64;

export interface MessageDraft {
  subject: string;
  body?: string;
  sender?: string;
  recipient?: string;
}

/** The fraction keeps the order of messages sent within one second. */
function preciseTimestamp(time: number, ctx: Context): string {
  const text = formatTimestamp(time, ctx.zone);
  return time % 1000 === 0 ? text : `${text.slice(0, 19)}.${String(time % 1000).padStart(3, "0")}${text.slice(19)}`;
}

export function sendMessage(draft: MessageDraft, ctx: Context): Message {
  ctx.requireWorkspace();
  const now = ctx.now();
  const sender = storableLine(draft.sender ?? ctx.setting(INBOX.sender), "sender", MAX_NAME_LENGTH, ctx);
  const text = formatYaml({
    schema: FORMAT_VERSION,
    sent_at: preciseTimestamp(now, ctx),
    sender,
    recipient: storableLine(draft.recipient ?? ctx.setting(INBOX.recipient), "recipient", MAX_NAME_LENGTH, ctx),
    subject: storableLine(draft.subject, "subject", MAX_SUBJECT_LENGTH, ctx),
    body: storableText(draft.body ?? "", "body", MAX_BODY_LENGTH, ctx),
    read_at: null,
    dismissed_at: null,
  });
  ctx.identity.settle();
  const [folder = ""] = inboxFolders(ctx);
  const name = sender.replace(/[^\w.@-]/gu, "_").slice(0, MAX_NAME_IN_ID);
  const stem = `${wallClock(now, ctx.zone).replaceAll(":", "")}-${name}`;
  // The serial number orders the messages of one instant, and the random digits keep two machines apart.
  return ctx.locked(folder, () => {
    const names = listNames(folder);
    sweepTemporaries(folder, names);
    const earlier = names.filter((taken) => taken.startsWith(stem)).length;
    for (;;) {
      const path = join(folder, `${stem}${earlier > 0 ? `_${earlier + 1}` : ""}-${randomHex(4)}.yaml`);
      if (createFile(path, text, { private: true })) return parseMessage(text, path, ctx.zone);
    }
  });
}

/** Records the first time that a message was read or dismissed, and changes nothing else in its file. */
export function markMessage({ path }: Message, field: "read_at" | "dismissed_at", ctx: Context): Message {
  let marked = "";
  const mark = (text: string): string => {
    const { readAt, dismissedAt } = parseMessage(text, path, ctx.zone);
    const isSet = field === "read_at" ? readAt : dismissedAt;
    marked = isSet ? text : setYamlFields(text, { [field]: formatTimestamp(ctx.now(), ctx.zone) }, { file: path });
    return marked;
  };
  ctx.locked(dirname(path), () => editText(path, mark, { private: true }));
  return parseMessage(marked, path, ctx.zone);
}
