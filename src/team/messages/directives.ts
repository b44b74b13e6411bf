import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call } from "../../core/definitions.ts";
import { shownLine } from "../../core/records.ts";
import { codeSpan, noteLine, plural } from "../../text/markdown.ts";
import type { inboxDirective } from "./feature.ts";
import { inboxFolders, listMessages, type Message } from "./store.ts";

const MAX_HEADLINE_LENGTH = 200;
const MAX_BODY_LENGTH = 600;

/** The id shows when the message was sent, and is what `inbox read` and `inbox dismiss` take. */
function bullet({ id, subject, sender, recipient, body }: Message, ctx: Context): string {
  const line = (text: string): string => shownLine(text, MAX_HEADLINE_LENGTH, ctx);
  const excerpt = shownLine(body, MAX_BODY_LENGTH, ctx);
  return `- **${line(subject) || "(no subject)"}** (${line(sender)} → ${line(recipient)}, ${codeSpan(id)})${excerpt && `\n  > ${excerpt}`}`;
}

export function inbox(args: ArgsOf<typeof inboxDirective>, ctx: Context, call: Call): string {
  for (const folder of inboxFolders(ctx)) call.dependOn("directory", folder);
  const messages = listMessages(ctx, args);
  const noun = args.unread ? "unread message" : "message";
  if (messages.length === 0) return args.quiet ? "" : noteLine(`No ${noun}s.`);
  if (args.limit === 0) return noteLine(`${plural(messages.length, noun)} in \`perseus inbox list\`.`);
  const omitted = messages.length - args.limit;
  const bullets = messages.slice(0, args.limit).map((message) => bullet(message, ctx));
  return [...bullets, ...(omitted > 0 ? [`- … and ${omitted} more`] : [])].join("\n");
}
