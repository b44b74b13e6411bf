import type { Context } from "../../core/context.ts";
import type { ArgsOf, Call } from "../../core/definitions.ts";
import { codeSpan, noteLine, oneLine } from "../../text/markdown.ts";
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
  // Masking comes first, because a secret that is folded or cut would no longer match its rule.
  const shown = (text: string): string =>
    oneLine(text.length > MAX_SHOWN_LENGTH || text.includes("\n") ? ctx.redact(text) : text, MAX_SHOWN_LENGTH);
  return Object.entries(lines)
    .flatMap(([label, text]) => (text ? [`**${label}:** ${shown(text)}`] : []))
    .join("\n");
}
