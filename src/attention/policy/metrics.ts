import { Failure } from "../../system/failure.ts";
import { approvalOf, type CardRecord, eventsOf, isOverride, outcomeOf, verdictOf } from "../board/record.ts";
import { namesPerson, stamp } from "../cards/vocabulary.ts";

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

const NO_COUNTS = {
  tasks: 0,
  silentExecutions: 0,
  interrupts: 0,
  shadowWouldHave: 0,
  humanApprovals: 0,
  overrides: 0,
  dismissals: 0,
  regrets: 0,
  outcomes: 0,
};

export interface Metrics {
  window: { from: string | null; to: string | null };
  counts: typeof NO_COUNTS;
  overrideRate: number | null;
  shadowAgreementRate: number | null;
  autonomousSafeCompletionRate: number | null;
  silentFailureCount: number;
  recoveryCost: number;
  escalationRegret: { should_have_acted: number; should_have_asked: number };
}

/** In milliseconds, both ends included. */
export interface Window {
  from: number;
  to: number;
}

/** The time up to now that text such as `7d` names. */
export function parseWindow(text: string | undefined, now: number): Window | undefined {
  if (text === undefined) return undefined;
  const [, count, unit = ""] = /^(\d{1,9})([smhdw])$/.exec(text.trim().toLowerCase()) ?? [];
  if (count) return { from: Math.max(0, now - Number(count) * (UNIT_SECONDS[unit] ?? 0) * 1000), to: now };
  throw new Failure(`"${text}" is not a window`, {
    hint: "Write a whole number and s, m, h, d or w, such as 7d.",
    exitCode: 2,
  });
}

function share(part: number, whole: number): number | null {
  return whole === 0 ? null : part / whole;
}

/** `window` selects events by their time, so an old card counts if something happened to it within the window. */
export function computeMetrics(records: readonly CardRecord[], window?: Window): Metrics {
  const counts = { ...NO_COUNTS, tasks: records.length };
  const escalationRegret = { should_have_acted: 0, should_have_asked: 0 };
  const tally = { compared: 0, agreed: 0, safe: 0, regretted: 0 };
  for (const whole of records) {
    const record = window
      ? { ...whole, events: whole.events.filter(({ at }) => at >= window.from && at <= window.to) }
      : whole;
    const [verdict, approval, regrets] = [verdictOf(record)?.doc, approvalOf(record)?.doc, eventsOf(record, "regret")];
    if (verdict?.disposition === "interrupt") counts.interrupts++;
    if (verdict?.disposition === "silent") {
      counts.silentExecutions++;
      if (regrets.length > 0) tally.regretted++;
      else if (record.task.status === "done" || (record.task.status === "archived" && outcomeOf(whole))) tally.safe++;
    }
    if (verdict?.approved_via.startsWith("policy:shadow:")) {
      counts.shadowWouldHave++;
      if (approval) tally.compared++;
      if (approval?.selected_option_id === verdict.selected_option_id) tally.agreed++;
    }
    if (approval)
      counts[record.card && isOverride(record.card, approval.selected_option_id) ? "overrides" : "humanApprovals"]++;
    counts.dismissals += eventsOf(record, "dismissal-decision").filter(({ doc }) =>
      namesPerson(doc.dismissed_by, doc.dismissed_via),
    ).length;
    counts.regrets += regrets.length;
    if (outcomeOf(record)) counts.outcomes++;
    for (const { doc } of regrets) escalationRegret[doc.kind]++;
  }
  return {
    window: { from: window ? stamp(window.from) : null, to: window ? stamp(window.to) : null },
    counts,
    overrideRate: share(counts.overrides, counts.overrides + counts.humanApprovals),
    shadowAgreementRate: share(tally.agreed, tally.compared),
    autonomousSafeCompletionRate: share(tally.safe, counts.silentExecutions),
    silentFailureCount: tally.regretted,
    recoveryCost: tally.regretted,
    escalationRegret,
  };
}
