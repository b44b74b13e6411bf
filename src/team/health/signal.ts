import { advice, type SignalSource } from "../../core/inbox-signals.ts";
import { capLines } from "../../text/markdown.ts";
import { listFindings } from "./store.ts";

export const SIGNAL: SignalSource = {
  kind: "health",
  group: "Health",
  urgency: "low",
  options: [advice("Suggest a clean-up", "Look into these findings, and say what to keep and what to remove.")],
  find: (ctx) =>
    listFindings(ctx).map(({ kind, title, items }) => ({
      id: kind,
      title,
      summary: `\`perseus health\` has the current list.\n\n${capLines(items, 10, "").join("\n")}`,
    })),
};
