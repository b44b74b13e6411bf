import { Failure } from "../../system/failure.ts";
import { silentRunOf } from "../board/fate.ts";
import { approvalOf, type CardRecord, isValid, outcomeOf, verdictOf } from "../board/record.ts";
import { GATE_CLASS, isOwnClass, stamp, WAIT_CLASS } from "../cards/vocabulary.ts";
import { regretsOf, signalsOf } from "./confidence.ts";

const UNIT_SECONDS: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400, w: 604_800 };

const COUNTED_AS = {
  approval: "humanApprovals",
  override: "overrides",
  dismissal: "dismissals",
  regret: "regrets",
} as const;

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

/** Proposals, undos and waiting assistants say nothing of how well cards are judged. */
export function isMeasured({ card }: CardRecord): boolean {
  return !card || card.class === GATE_CLASS || !(isOwnClass(card.class) || card.class === WAIT_CLASS);
}

/** `window` selects events by their time, so an old card counts if something happened to it within the window. */
export function computeMetrics(records: readonly CardRecord[], window?: Window): Metrics {
  const counts = { ...NO_COUNTS, tasks: records.length };
  const escalationRegret = { should_have_acted: 0, should_have_asked: 0 };
  const tally = { compared: 0, agreed: 0, safe: 0, regretted: 0 };
  const isWithin = ({ at }: { at: number }): boolean => !window || (at >= window.from && at <= window.to);
  for (const record of records) {
    if (!isValid(record) || !isMeasured(record)) continue;
    const verdict = verdictOf(record);
    const signals = signalsOf(record);
    const run = verdict?.doc.disposition === "silent" ? silentRunOf(record) : undefined;
    for (const signal of signals) if (isWithin(signal)) counts[COUNTED_AS[signal.kind]]++;
    const isRegretted = signals.some(({ kind }) => kind === "regret");
    if (isRegretted) for (const { doc } of regretsOf(record).filter(isWithin)) escalationRegret[doc.kind]++;
    const outcome = outcomeOf(record);
    if (outcome && record.events.some((event) => event.doc === outcome && isWithin(event))) counts.outcomes++;
    if (verdict?.doc.disposition === "interrupt" && isWithin(verdict)) counts.interrupts++;
    if (run && isWithin(run)) {
      counts.silentExecutions++;
      if (isRegretted) tally.regretted++;
      else if (run.succeeded) tally.safe++;
    }
    if (!verdict?.doc.approved_via.startsWith("policy:shadow:")) continue;
    if (isWithin(verdict)) counts.shadowWouldHave++;
    const lastWord = signals.findLast(({ kind }) => kind !== "regret");
    if (!lastWord || !isWithin(lastWord)) continue;
    tally.compared++;
    const picked = lastWord.kind === "dismissal" ? undefined : approvalOf(record)?.doc.selected_option_id;
    if (picked === verdict.doc.selected_option_id) tally.agreed++;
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
