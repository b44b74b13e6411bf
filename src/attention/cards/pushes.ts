import { oneLine, plural } from "../../text/markdown.ts";
import { formatDay, wallClock, type Zone } from "../../text/time.ts";
import { WAITING } from "../board/board.ts";
import { type CardRecord, eventsOf, isChoice, optionOf, type ValidRecord, verdictOf } from "../board/record.ts";
import { primaryOption } from "../policy/disposition.ts";
import type { Budget, BudgetTier, QuietHours } from "../settings.ts";
import type { Card } from "./schemas.ts";
import { timeoutMoment, timeoutRefusal } from "./timeouts.ts";
import { trueReversibility } from "./vocabulary.ts";

export interface PushRules {
  quietHours: QuietHours | null;
  budget: Budget;
  /** From `pushesToday`. */
  sent: Record<BudgetTier, number>;
  now: number;
  zone: Zone;
}

export type PushGate = "send" | "already-sent" | "quiet-hours" | "over-budget";

export function budgetTier(card: Card): BudgetTier {
  return card.urgency === "urgent" ? "urgent" : "soon";
}

export function interruptKey({ task, card }: ValidRecord): string {
  return `keryx:interrupt:${budgetTier(card)}:${task.id}`;
}

export function wasNotified(record: CardRecord, key: string): boolean {
  return eventsOf(record, "notification").some(({ doc }) => doc.dedupe_key === key);
}

/** An interrupt that nobody has answered. */
export function isOpenInterrupt(record: CardRecord): boolean {
  return (
    WAITING.includes(record.task.status) &&
    verdictOf(record)?.doc.disposition === "interrupt" &&
    !record.events.some(isChoice)
  );
}

export function isQuiet(hours: QuietHours | null, now: number, zone: Zone): boolean {
  if (!hours) return false;
  const clock = wallClock(now, zone);
  const minute = Number(clock.slice(11, 13)) * 60 + Number(clock.slice(14, 16));
  return hours.start <= hours.end
    ? minute >= hours.start && minute < hours.end
    : minute >= hours.start || minute < hours.end;
}

export function pushesToday(records: readonly CardRecord[], now: number, zone: Zone): Record<BudgetTier, number> {
  const sent = { soon: 0, urgent: 0 };
  for (const { doc, at } of records.flatMap((record) => eventsOf(record, "notification"))) {
    const tier = /^keryx:interrupt:(soon|urgent):/.exec(doc.dedupe_key)?.[1] as BudgetTier | undefined;
    if (tier && doc.channel === "interrupt" && formatDay(at, zone) === formatDay(now, zone)) sent[tier]++;
  }
  return sent;
}

export function pushGate(record: ValidRecord, rules: PushRules): PushGate {
  const tier = budgetTier(record.card);
  if (wasNotified(record, interruptKey(record))) return "already-sent";
  if (tier !== "urgent" && isQuiet(rules.quietHours, rules.now, rules.zone)) return "quiet-hours";
  return rules.sent[tier] < (rules.budget[tier] ?? Number.POSITIVE_INFINITY) ? "send" : "over-budget";
}

/** Card text as one line of a message. Hermes would attach the file that a `MEDIA:` names. */
export function messageText(text: string, maxLength: number = 300): string {
  return oneLine(text, maxLength).replace(/(MEDIA):/gi, "$1 :");
}

/** In its two largest units, such as `1 hour 30 minutes`. */
function spokenSpan(milliseconds: number): string {
  const seconds = Math.round(milliseconds / 1000);
  const counts = {
    day: Math.floor(seconds / 86_400),
    hour: Math.floor(seconds / 3600) % 24,
    minute: Math.floor(seconds / 60) % 60,
    second: seconds % 60,
  };
  const parts = Object.entries(counts).flatMap(([unit, count]) => (count > 0 ? plural(count, unit) : []));
  return parts.slice(0, 2).join(" ") || "a moment";
}

/** What happens to a card that nobody answers, for a wait that begins at `start`. */
export function describeDefault(card: Card, start: number): string {
  const [fallback, moment] = [card.default_on_timeout, timeoutMoment(card, start)];
  if (!fallback || moment === undefined || timeoutRefusal(card)) return "it keeps waiting";
  const action = fallback.action === "dismiss" ? "dismiss" : optionOf(card, fallback.option_id)?.label;
  return `${action} after ${spokenSpan(moment - start)}`;
}

/** Never starts with card text, which could be read as a flag. `inbox` is the address of `keryx serve`. */
export function interruptMessage({ task, card }: ValidRecord, inbox: string, now: number): string {
  const option = primaryOption(card);
  return [
    `Keryx: ${messageText(card.title)}`,
    `Why: ${messageText(card.summary)}`,
    `Risk: ${messageText(card.risk || [trueReversibility(option), option.blast_radius, ...(option.absolute_floor ?? [])].join(", "))}`,
    `If unanswered: ${messageText(describeDefault(card, now))}`,
    `${inbox}/#/card/${task.id}`,
    `Recommended: ${messageText(option.label)}. Answer in the inbox.`,
  ].join("\n");
}
