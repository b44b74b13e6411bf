import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call } from "../../core/definitions.ts";
import { shownLine } from "../../core/records.ts";
import { codeSpan, noteLine } from "../../text/markdown.ts";
import { formatMinute } from "../../text/time.ts";
import type { waypointDirective } from "./feature.ts";
import { movementSince } from "./movement.ts";
import { CHECKPOINTS } from "./settings.ts";
import { latestCheckpoint } from "./store.ts";

const MAX_SHOWN_LENGTH = 2000;

export async function waypoint(args: ArgsOf<typeof waypointDirective>, ctx: Context, call: Call): Promise<string> {
  call.dependOn("directory", ctx.setting(CHECKPOINTS.store));
  const record = latestCheckpoint(ctx);
  if (!record) return noteLine("No checkpoint in this workspace.");
  if (record.automatic && ctx.isMidConversation) return noteLine("No written checkpoint in this workspace.");
  const when = formatMinute(record.written, ctx.zone);
  if (ctx.now() - record.written > (args.ttl ?? ctx.setting(CHECKPOINTS.ttl)) * 1000) {
    return noteLine(`The last checkpoint (${when}) has expired; \`perseus recover\` shows it.`);
  }
  const branch = record.branch ? ` on ${codeSpan(record.branch)}` : "";
  const lines = {
    Checkpoint: `${when}${branch}${record.automatic ? " (automatic)" : ""}`,
    Task: record.task,
    Status: record.status,
    Next: record.next,
    Notes: record.notes,
    "Since then": await movementSince(record, ctx),
  };
  return Object.entries(lines)
    .flatMap(([label, text]) => (text ? [`**${label}:** ${shownLine(text, MAX_SHOWN_LENGTH, ctx)}`] : []))
    .join("\n");
}
