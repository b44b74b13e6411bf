import { capLines } from "../../text/markdown.ts";
import { WAITING } from "../board/board.ts";
import { type CardRecord, isValid, outcomeOf } from "../board/record.ts";
import { interruptKey, isOpenInterrupt, messageText, wasNotified } from "./pushes.ts";

const EMPTY_DIGEST = "[SILENT]";
const MAX_GROUP_LINES = 50;

export interface DigestItem {
  task_id: string;
  category: string;
  summary: string;
  /** Record a `digest` notification with this key once it is sent, and the item is not listed again. */
  dedupe_key: string;
}

/** The key of the notification for an outcome whose delivery is `push`. */
export function resultKey(taskId: string): string {
  return `keryx:result:${taskId}`;
}

function itemOf(record: CardRecord, cadence: "daily" | "weekly"): Omit<DigestItem, "task_id"> | undefined {
  const { id, status } = record.task;
  // An urgent card that affects only the person is never pushed, so the digest is all that tells of it.
  const isUrgent = record.card?.urgency === "urgent" && WAITING.includes(status);
  if (isValid(record) && (isUrgent || isOpenInterrupt(record))) {
    const isHeld = cadence === "daily" && !wasNotified(record, interruptKey(record));
    return isHeld
      ? { category: "Waiting for you", summary: record.card.title, dedupe_key: `keryx:digest:held:${id}` }
      : undefined;
  }
  const outcome = outcomeOf(record);
  if (status !== "done" || !outcome || outcome.digested || (outcome.digest_cadence ?? "daily") !== cadence)
    return undefined;
  if (outcome.result_delivery === "log_only") return undefined;
  // A Hermes worker pushes a result itself, and names the target in `delivered_via`.
  const isOwn = record.events.some(({ doc, proof }) => doc === outcome && proof === "sealed");
  if (outcome.result_delivery === "push" && (wasNotified(record, resultKey(id)) || (!isOwn && outcome.delivered_via)))
    return undefined;
  return {
    category: outcome.digest_category ?? "Done for you",
    summary: outcome.result_summary,
    dedupe_key: `keryx:digest:${id}`,
  };
}

/** Outcomes that nobody has been told of, and urgent cards and interrupts that were not pushed. */
export function digestItems(records: readonly CardRecord[], cadence: "daily" | "weekly"): DigestItem[] {
  return records.flatMap((record) => {
    const item = itemOf(record, cadence);
    return item && !wasNotified(record, item.dedupe_key) ? [{ task_id: record.task.id, ...item }] : [];
  });
}

export function digestText(items: readonly DigestItem[]): string {
  const groups = Map.groupBy(items, ({ category }) => messageText(category.replace(/^[\s-]+/, ""), 80).toUpperCase());
  const sections = [...groups]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([heading, group]) => {
      const lines = group.map(({ summary }) => `• ${messageText(summary)}`);
      return [heading, ...capLines(lines, MAX_GROUP_LINES, "• ")].join("\n");
    });
  return sections.join("\n\n") || EMPTY_DIGEST;
}
