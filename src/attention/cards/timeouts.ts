import { MINUTE_MS, parseTimestamp, UTC } from "../../text/time.ts";
import { needsPerson } from "../policy/disposition.ts";
import type { Card } from "./schemas.ts";

const DURATION = /^P(?=.*\d)(?:(\d+)W|(?:(\d+)D)?(?:T(?=\d)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+)S)?)?)$/i;
const UNIT_SECONDS = [604_800, 86_400, 3600, 60, 1];

/** The least time to answer, for a card whose fixed time had passed before the person could know of it. */
const LATE_WAIT_MS = 15 * MINUTE_MS;

/** When the card's default is due, for a wait that began at `start`, in milliseconds. Undefined when it never is. */
export function timeoutMoment(card: Card, start: number): number | undefined {
  const after = card.default_on_timeout?.after.trim() ?? "";
  const made = parseTimestamp(card.created_at, UTC) ?? start;
  const parts = DURATION.exec(after);
  if (parts) {
    const seconds = UNIT_SECONDS.reduce((sum, unit, index) => sum + unit * Number(parts[index + 1] ?? 0), 0);
    return Math.max(made, start) + seconds * 1000;
  }
  const fixed = /T.*(?:Z|[+-]\d\d:\d\d)$/i.test(after) ? parseTimestamp(after, UTC) : undefined;
  return fixed === undefined || fixed > start ? fixed : start + Math.max(fixed - made, LATE_WAIT_MS);
}

/** Why the option that the card's default names may not run unanswered, if that is so. */
export function timeoutRefusal(card: Card): string | undefined {
  if (card.default_on_timeout?.action !== "execute_option") return undefined;
  const option = card.options.find(({ id }) => id === card.default_on_timeout?.option_id);
  return option ? needsPerson(option) : "there is no such option";
}

export type TimeoutPlan = { action: "dismiss" } | { action: "execute_option"; option_id: string };

/** What to do now with an interrupt that nobody has answered. */
export function planTimeout(card: Card, start: number, now: number): TimeoutPlan | undefined {
  const moment = timeoutMoment(card, start);
  if (moment === undefined || moment > now || timeoutRefusal(card)) return undefined;
  const { action, option_id = "" } = card.default_on_timeout ?? {};
  return action === "execute_option" ? { action, option_id } : { action: "dismiss" };
}
