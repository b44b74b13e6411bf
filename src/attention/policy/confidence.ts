import { plural } from "../../text/markdown.ts";
import {
  type CardEvent,
  type CardRecord,
  eventsOf,
  isChoice,
  isOverride,
  isValid,
  type ValidRecord,
} from "../board/record.ts";
import { type Band, COPY_VIA, IRRELEVANT_VIA, namesPerson, stamp } from "../cards/vocabulary.ts";

/** Confidence is worked out from this many of the newest decisions, so judging a card costs the same on any board. */
export const CONFIDENCE_WINDOW = 200;

export interface Thresholds {
  warmingApprovals: number;
  trustedApprovals: number;
  maxOverrideRate: number;
}

export interface Signal {
  kind: "approval" | "override" | "dismissal" | "regret";
  at: number;
}

export interface TrackRecord {
  approved: number;
  overridden: number;
  dismissed: number;
  regret: number;
  band: Band;
  approved_since_reset: number;
  overridden_since_reset: number;
  latest_reset: { kind: "dismissal" | "regret"; at: string } | null;
  /** What keeps the class from being trusted. */
  short_of_trust: string | null;
}

/** A card has one regret of a kind, however often that was recorded. */
export function regretsOf(record: CardRecord): CardEvent<"regret">[] {
  const all = eventsOf(record, "regret");
  return all.filter(({ doc }, index) => index === all.findLastIndex((other) => other.doc.kind === doc.kind));
}

/** The approvals, dismissals and regrets on a card. It counts as approved once, however often it was retried or copied. */
export function signalsOf(record: ValidRecord): Signal[] {
  const signals: Signal[] = [];
  let [approval, isCopy, isRegretted]: [Signal | undefined, boolean, boolean] = [undefined, false, false];
  // One pass, since the policy view and the metrics do this for every card.
  for (const event of record.events) {
    if (event.kind === "regret") isRegretted = true;
    if (!isChoice(event) || event.taken_back) continue;
    const { kind, doc, at } = event;
    if (kind === "dismissal-decision") {
      if (namesPerson(doc.dismissed_by, doc.dismissed_via) && doc.dismissed_via !== IRRELEVANT_VIA)
        signals.push({ kind: "dismissal", at });
    } else if (doc.approved_via === COPY_VIA) isCopy = true;
    else if (namesPerson(doc.approved_by, doc.approved_via))
      approval = { kind: isOverride(record.card, doc.selected_option_id) ? "override" : "approval", at };
  }
  if (approval && !isCopy) signals.unshift(approval);
  if (isRegretted) for (const { at } of regretsOf(record)) signals.push({ kind: "regret", at });
  return signals;
}

function isReset({ kind }: Signal): boolean {
  return kind === "dismissal" || kind === "regret";
}

function countOf(signals: readonly Signal[], kind: Signal["kind"]): number {
  return signals.reduce((count, signal) => count + Number(signal.kind === kind), 0);
}

function shortOfTrust(epoch: readonly Signal[], { trustedApprovals, maxOverrideRate }: Thresholds): string | null {
  const approvals = countOf(epoch, "approval");
  const overrides = epoch.length - approvals;
  const reasons = [];
  if (approvals < trustedApprovals) reasons.push(`it needs ${plural(trustedApprovals - approvals, "more approval")}`);
  if (overrides / epoch.length > maxOverrideRate)
    reasons.push(
      `you picked another option in ${overrides} of ${epoch.length}, over the ${Number((maxOverrideRate * 100).toFixed(1))}% allowed`,
    );
  return reasons.join(", and ") || null;
}

export function trackRecord(signals: readonly Signal[], thresholds: Thresholds): TrackRecord {
  // Times are whole seconds. Within a second a reset sorts last, so that approvals in that second do not survive it.
  const ordered = signals.toSorted((a, b) => a.at - b.at || Number(isReset(a)) - Number(isReset(b)));
  const resetAt = ordered.findLastIndex(isReset);
  const reset = ordered[resetAt];
  const epoch = ordered.slice(resetAt + 1);
  const counted = epoch.slice(-CONFIDENCE_WINDOW);
  const short_of_trust = shortOfTrust(counted, thresholds);
  const lowerBand = countOf(counted, "approval") >= thresholds.warmingApprovals ? "warming" : "cold";
  return {
    approved: countOf(ordered, "approval"),
    overridden: countOf(ordered, "override"),
    dismissed: countOf(ordered, "dismissal"),
    regret: countOf(ordered, "regret"),
    band: short_of_trust ? lowerBand : "trusted",
    approved_since_reset: countOf(epoch, "approval"),
    overridden_since_reset: countOf(epoch, "override"),
    latest_reset: reset ? { kind: reset.kind as "dismissal" | "regret", at: stamp(reset.at) } : null,
    short_of_trust,
  };
}

/** By class, for one collector. */
export function trackRecords(
  records: readonly CardRecord[],
  collector: string,
  thresholds: Thresholds,
): Map<string, TrackRecord> {
  const own = records.filter(isValid).filter(({ card }) => card.collector === collector);
  const classes = [...Map.groupBy(own, ({ card }) => card.class)].sort(([a], [b]) => (a < b ? -1 : 1));
  return new Map(classes.map(([name, group]) => [name, trackRecord(group.flatMap(signalsOf), thresholds)]));
}
