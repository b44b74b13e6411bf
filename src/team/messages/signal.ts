import { advice, type SignalSource } from "../../core/inbox-signals.ts";
import { listMessages } from "./store.ts";

export const SIGNAL: SignalSource = {
  kind: "unread-message",
  group: "Messages",
  urgency: "normal",
  options: [advice("Suggest a reply", "Check the message against the project, and suggest a short reply.")],
  find: (ctx) =>
    listMessages(ctx, { unread: true }).map(({ id, sender, recipient, subject, body }) => ({
      id,
      title: `${sender} wrote: ${subject}`,
      summary: `To ${recipient}. Read it with \`perseus inbox read ${id}\`.\n\n${body}`,
    })),
};
