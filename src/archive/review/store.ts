import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { capLines, oneLine, plural } from "../../text/markdown.ts";
import { sha256 } from "../../text/scalars.ts";
import { ARCHIVE } from "../export/settings.ts";
import { openVault } from "../export/store.ts";
import { parseChecklist } from "./checklist.ts";
import { LIST, readReviewFile } from "./ledger.ts";

const MAX_QUOTED = 5;
const QUOTED_LENGTH = 160;

export interface PendingList {
  /** Changes with the facts that wait. */
  id: string;
  title: string;
  summary: string;
  path: string;
}

/** The configured vault's list as it stands, without a consolidation. Undefined when nothing waits. */
export function describePending(ctx: Context): PendingList | undefined {
  if (!ctx.setting(ARCHIVE.vault)) return undefined;
  const path = join(openVault(undefined, ctx).review, LIST);
  const pending = parseChecklist(readReviewFile(path)).entries.filter(({ verdict }) => verdict === "pending");
  if (pending.length === 0) return undefined;
  const quoted = pending.map(({ text }, index) =>
    index < MAX_QUOTED ? `- ${oneLine(ctx.redact(text), QUOTED_LENGTH)}` : "",
  );
  return {
    id: sha256(pending.map(({ tag, text }) => tag ?? text).join("\n")).slice(0, 16),
    title: `Review ${plural(pending.length, "fact")} to remember`,
    summary: `Tick them in Obsidian, or run \`perseus archive review\`.\n\n${capLines(quoted, MAX_QUOTED).join("\n")}`,
    path,
  };
}
