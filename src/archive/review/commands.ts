import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { exists } from "../../system/files.ts";
import { LIST, openVault } from "../export/vault.ts";
import { consolidate } from "./consolidate.ts";
import type { consolidateCommand } from "./feature.ts";

/** A vault that has no checklist is not given one unasked. */
export function followQueue(ctx: Context): void {
  const vault = openVault(undefined, ctx);
  if (!ctx.leavesNoTrace && exists(join(vault.review, LIST))) consolidate(vault, ctx);
}

export function consolidateVault(args: ArgsOf<typeof consolidateCommand>, ctx: Context): Report {
  const vault = openVault(args.vault, ctx);
  ctx.isDryRun ||= args["dry-run"];
  const { counts } = consolidate(vault, ctx);
  const list = join(vault.review, LIST);
  const lines = [
    `Decisions: ${counts.approved} approved, ${counts.rejected} rejected`,
    `Facts: ${counts.new} new, ${counts.deduplicated} deduplicated, ${counts.excluded} excluded as sensitive`,
    `Pending: ${counts.pending}${counts.conflicting > 0 ? `, ${counts.conflicting} in conflict` : ""}`,
    ctx.isDryRun && "Nothing was written.",
    !ctx.isDryRun && counts.pending > 0 && `Tick them in ${list}, or run \`perseus archive review\`.`,
    !ctx.isDryRun && counts.approved > 0 && "`perseus archive promote` gives approved facts to your assistants.",
  ];
  return { data: { ...counts, list, dry_run: ctx.isDryRun }, text: () => lines.filter(Boolean).join("\n") };
}
