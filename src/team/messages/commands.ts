import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { shownLine, textOrStdin } from "../../core/records.ts";
import { oneLine } from "../../text/markdown.ts";
import { formatMinute, formatTimestamp } from "../../text/time.ts";
import type { dismissCommand, listCommand, readCommand, sendCommand } from "./feature.ts";
import { findMessage, listMessages, type Message } from "./store.ts";
import { markMessage, sendMessage } from "./write.ts";

const MAX_LISTED_SUBJECT = 120;

function messageData(message: Message, ctx: Context) {
  const { id, sender, recipient, subject, readAt, dismissedAt, path } = message;
  const sent = formatTimestamp(message.sent, ctx.zone);
  return {
    id,
    sent_at: sent,
    sender,
    recipient,
    subject,
    read_at: readAt ?? null,
    dismissed_at: dismissedAt ?? null,
    path,
  };
}

export function send(args: ArgsOf<typeof sendCommand>, ctx: Context): Report {
  const { subject, recipient, from: sender } = args;
  const message = sendMessage({ subject, recipient, sender, body: textOrStdin(args.body, ctx) }, ctx);
  return { data: messageData(message, ctx), text: () => `Sent ${message.id} to ${message.recipient}` };
}

export function list(args: ArgsOf<typeof listCommand>, ctx: Context): Report {
  ctx.requireWorkspace();
  const messages = listMessages(ctx, args);
  const shown = messages.slice(0, args.limit);
  const omitted = messages.length - shown.length;
  const line = ({ id, sender, recipient, subject, readAt, dismissedAt }: Message): string => {
    const state = dismissedAt ? "dismissed" : readAt ? "read" : "unread";
    return oneLine(`${id} [${state}] ${sender} → ${recipient}: ${shownLine(subject, MAX_LISTED_SUBJECT, ctx)}`);
  };
  return {
    data: { messages: shown.map((message) => messageData(message, ctx)), omitted },
    text: () =>
      [...shown.map(line), ...(omitted > 0 ? [`… and ${omitted} more; raise --limit`] : [])].join("\n") ||
      `No ${args.unread ? "unread " : ""}messages.`,
  };
}

export function read(args: ArgsOf<typeof readCommand>, ctx: Context): Report {
  ctx.requireWorkspace();
  const message = markMessage(findMessage(args.id, ctx), "read_at", ctx);
  const { id, sender, recipient, subject, body } = message;
  const head = [
    `Id: ${id}`,
    `From: ${sender}`,
    `To: ${recipient}`,
    `Sent: ${formatMinute(message.sent, ctx.zone)}`,
    `Subject: ${subject}`,
  ];
  // Masked again on its way out, since taking out a colour code may join the halves of a secret.
  const plain = ctx.redact(Bun.stripANSI(body).replace(/(?![\n\t])\p{Cc}/gu, ""));
  return {
    data: { ...messageData(message, ctx), body },
    text: () => [...head.map((line) => oneLine(line)), ...(plain ? ["", plain] : [])].join("\n"),
  };
}

export function dismiss(args: ArgsOf<typeof dismissCommand>, ctx: Context): Report {
  ctx.requireWorkspace();
  const message = markMessage(findMessage(args.id, ctx), "dismissed_at", ctx);
  return { data: messageData(message, ctx), text: () => `Dismissed ${message.id}` };
}
