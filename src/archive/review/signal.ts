import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { advice, type Signal, type SignalSource } from "../../core/inbox-signals.ts";
import { capLines, oneLine, plural } from "../../text/markdown.ts";
import { sha256 } from "../../text/scalars.ts";
import { ARCHIVE } from "../export/settings.ts";
import { LIST, openVault, readVaultFile } from "../export/vault.ts";
import { parseChecklist } from "./checklist.ts";

const MAX_QUOTED = 5;
const QUOTED_LENGTH = 160;

/** The configured vault's list as it stands, without a consolidation. The id changes with the facts that wait. */
function pendingList(ctx: Context): Signal[] {
  if (!ctx.setting(ARCHIVE.vault)) return [];
  const path = join(openVault(undefined, ctx).review, LIST);
  const pending = parseChecklist(readVaultFile(path)).entries.filter(({ verdict }) => verdict === "pending");
  if (pending.length === 0) return [];
  const quoted = pending.map(({ text }, index) =>
    index < MAX_QUOTED ? `- ${oneLine(ctx.redact(text), QUOTED_LENGTH)}` : "",
  );
  return [
    {
      id: sha256(pending.map(({ tag, text }) => tag ?? text).join("\n")).slice(0, 16),
      title: `Review ${plural(pending.length, "fact")} to remember`,
      summary: `Tick them in Obsidian, or run \`perseus archive review\`.\n\n${capLines(quoted, MAX_QUOTED).join("\n")}`,
      path,
    },
  ];
}

export const SIGNAL: SignalSource = {
  kind: "memory-review",
  group: "Memory review",
  urgency: "low",
  options: [
    advice("Suggest what to keep", "Read the list of facts. Say which look lasting and which do not. Tick nothing."),
  ],
  find: pendingList,
};
