// The first release kept a person's decisions only in the Obsidian vault, which hooks and cards do not read.
import type { Context } from "../../core/context.ts";
import { hasDecisionsForAll, startDecisionsForAll } from "../../memory/candidates/checklist-link.ts";
import { isFolder } from "../../system/files.ts";
import { vaultAt, vaultRoot } from "../export/vault.ts";

/** Happens once. Only the record of decisions is read, since a hook has no time to consolidate the daily notes. */
export async function carryDecisionsToQueue(ctx: Context): Promise<void> {
  const root = vaultRoot(undefined, ctx);
  if (hasDecisionsForAll(ctx) || !isFolder(root)) return;
  const { readDecisions, readState } = await import("./ledger.ts");
  const vault = vaultAt(root);
  // A look sets no damaged file aside, so nothing is written in the vault.
  const look = ctx.derive({ isLook: true });
  const decided = [...readDecisions(vault, readState(vault, look), look)].flatMap(([tag, { verdict, text }]) => {
    if (verdict === "pending") return [];
    return [[tag, { verdict: verdict === "approved" ? "accepted" : "rejected", text, time: ctx.now() }]];
  });
  startDecisionsForAll(Object.fromEntries(decided), ctx);
}
