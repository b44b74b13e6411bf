import { type Status, WAITING } from "../board/board.ts";
import {
  type CardEvent,
  type CardRecord,
  isBelieved,
  isValid,
  outcomeOf,
  type ValidRecord,
  verdictOf,
} from "../board/record.ts";
import { flagOf } from "../cards/runs.ts";
import type { Card, Doc } from "../cards/schemas.ts";
import { getRecord, type Inbox, judge, thresholdsOf } from "../cards/store.ts";
import { timeoutMoment, timeoutRefusal } from "../cards/timeouts.ts";
import { planUndo, type UndoKind } from "../cards/undo-plan.ts";
import { problemLines } from "../cards/validate.ts";
import { type Disposition, namesPerson } from "../cards/vocabulary.ts";
import { CONFIDENCE_WINDOW, type Thresholds, type TrackRecord } from "../policy/confidence.ts";

const MAX_EVENTS = 100;

export type Decider = "person" | "policy" | "timeout";

export interface Judged {
  card: Card;
  disposition: Disposition;
  reasons: string[];
  track: TrackRecord;
  /** Only the newest decisions were counted, and there may be more. */
  is_track_partial: boolean;
  thresholds: Thresholds;
  /** Only when the default can really fire. */
  default_at: number | null;
  undo: { kind: UndoKind; prompt: string | null; task_id: string | null } | { kind: null; reason: string };
}

export interface CardView {
  ok: true;
  id: string;
  title: string;
  status: Status;
  is_waiting: boolean;
  /** Null for a malformed card, which has `problems`. */
  judged: Judged | null;
  problems: string[];
  flagged: string | null;
  decided_by: Decider | null;
  outcome: Doc<"outcome"> | null;
  events: (CardEvent & { believed: boolean })[];
  events_left_out: number;
}

export function deciderOf({ events }: CardRecord): Decider | null {
  for (const { kind, doc } of events.filter(isBelieved).reverse()) {
    if (kind === "execution-decision") return namesPerson(doc.approved_by, doc.approved_via) ? "person" : "timeout";
    if (kind === "dismissal-decision") return namesPerson(doc.dismissed_by, doc.dismissed_via) ? "person" : "timeout";
    if (kind === "policy-decision" && doc.disposition === "silent") return "policy";
  }
  return null;
}

async function undoOf(inbox: Inbox, record: ValidRecord): Promise<Judged["undo"]> {
  const plan = planUndo(record, inbox.ctx.now());
  if (!plan.kind) return { kind: null, reason: plan.reason };
  const key = `"idempotency_key":${JSON.stringify(plan.card.idempotency_key)}`;
  const made = (await inbox.board.list({ source: plan.card.source })).findLast(({ body }) => body?.includes(key));
  return { kind: plan.kind, prompt: plan.executed.undo_prompt ?? null, task_id: made?.id ?? null };
}

/** The grounds that `explain` gives, without its lifetime totals, whose cost grows with the board. */
async function judged(inbox: Inbox, record: ValidRecord): Promise<Judged> {
  const { card } = record;
  const { decision, track } = await judge(inbox, card);
  const { disposition, reasons } = verdictOf(record)?.doc ?? decision;
  const mayFire = disposition === "interrupt" && deciderOf(record) === null && !timeoutRefusal(card);
  return {
    card,
    disposition,
    reasons,
    track,
    is_track_partial: !track.latest_reset && track.approved + track.overridden >= CONFIDENCE_WINDOW,
    thresholds: thresholdsOf(inbox.ctx),
    default_at: (mayFire ? timeoutMoment(card) : undefined) ?? null,
    undo: await undoOf(inbox, record),
  };
}

export async function cardView(inbox: Inbox, id: string): Promise<CardView> {
  const record = await getRecord(inbox, id);
  const { task, events } = record;
  return {
    ok: true,
    id,
    title: task.title,
    status: task.status,
    is_waiting: WAITING.includes(task.status),
    judged: isValid(record) ? await judged(inbox, record) : null,
    problems: problemLines(record.problems),
    flagged: flagOf(record) ?? null,
    decided_by: deciderOf(record),
    outcome: outcomeOf(record) ?? null,
    events: events.slice(-MAX_EVENTS).map((event) => ({ ...event, believed: isBelieved(event) })),
    events_left_out: Math.max(0, events.length - MAX_EVENTS),
  };
}
