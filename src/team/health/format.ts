import type { Context } from "../../core/context.ts";
import { shownLine } from "../../core/records.ts";
import { capLines } from "../../text/markdown.ts";
import type { Finding } from "./store.ts";

const MAX_ITEM_LENGTH = 200;

export const ALL_WELL = "No maintenance needed.";

export function formatFindings(findings: readonly Finding[], limit: number, ctx: Context): string {
  const bullet = (item: string, index: number): string =>
    index < limit ? `- ${shownLine(item, MAX_ITEM_LENGTH, ctx)}` : "";
  return findings
    .map(({ title, items }) => [`### ${title}`, ...capLines(items.map(bullet), limit)].join("\n"))
    .join("\n\n");
}
