import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { deed, type Signal, type SignalSource } from "../../core/inbox-signals.ts";
import { ARCHIVE } from "../export/settings.ts";
import { editNote, LIST, lockVault, openVault, readVaultFile } from "../export/vault.ts";
import { marked, parseChecklist } from "./checklist.ts";
import { consolidate } from "./consolidate.ts";

/** A first export can find hundreds, which would bury the other cards. */
const MAX_AT_ONCE = 10;

/** The configured vault's list as it stands, without a consolidation. */
function pendingFacts(ctx: Context): Signal[] {
  if (!ctx.setting(ARCHIVE.vault)) return [];
  const path = join(openVault(undefined, ctx).review, LIST);
  return parseChecklist(readVaultFile(path))
    .entries.flatMap(({ verdict, tag, text }) =>
      verdict === "pending" && tag ? { id: tag, title: `Remember this? ${text}`, summary: text, path } : [],
    )
    .slice(0, MAX_AT_ONCE);
}

function mark({ id }: Signal, box: "x" | "-", ctx: Context): void {
  const vault = openVault(undefined, ctx);
  lockVault(vault, ctx, () => editNote(join(vault.review, LIST), (text) => marked(text, id, box, false) ?? text));
  consolidate(vault, ctx);
}

export const SIGNAL: SignalSource = {
  kind: "memory-review",
  group: "Memory review",
  urgency: "low",
  options: [
    deed({
      id: "accept",
      label: "Remember it",
      effect: "Ticks the fact in your vault's list.",
      undo: "Move the fact's line from the vault's consolidation log back to its list, unticked.",
      perform(signal, ctx) {
        mark(signal, "x", ctx);
        return "Approved. `perseus archive promote` gives approved facts to your assistants.";
      },
    }),
    deed({
      id: "reject",
      label: "Reject it",
      effect: "Rejects the fact, so that it is not offered again.",
      undo: "Move the fact's line from the vault's consolidation log back to its list, unticked.",
      perform(signal, ctx) {
        mark(signal, "-", ctx);
        return "Rejected.";
      },
    }),
  ],
  find: pendingFacts,
};
