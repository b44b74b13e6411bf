import { fieldStart, type Status, WAITING } from "../board/board.ts";
import { type Fate, fateOf } from "../board/fate.ts";
import {
  type CardEvent,
  isBelieved,
  isChoice,
  isValid,
  outcomeOf,
  type ValidRecord,
  verdictOf,
} from "../board/record.ts";
import { cancelRefusal } from "../cards/cancel.ts";
import { wasDropped } from "../cards/create.ts";
import { waitStart } from "../cards/default-resolve.ts";
import { regretEffect } from "../cards/review.ts";
import { flagOf } from "../cards/runs.ts";
import type { Card, Doc } from "../cards/schemas.ts";
import { getRecord, type Inbox, judge } from "../cards/store.ts";
import { timeoutMoment, timeoutRefusal } from "../cards/timeouts.ts";
import { planUndo, type UndoKind } from "../cards/undo-plan.ts";
import { problemLines } from "../cards/validate.ts";
import type { Disposition } from "../cards/vocabulary.ts";
import { CONFIDENCE_WINDOW, type TrackRecord } from "../policy/confidence.ts";

const MAX_EVENTS = 100;

export interface Judged {
  card: Card;
  disposition: Disposition;
  reasons: string[];
  track: TrackRecord;
  /** Only the newest decisions were counted, and there may be more. */
  is_track_partial: boolean;
  /** Only when the default can really fire. */
  default_at: number | null;
  regret_effect: string;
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
  fate: Fate | null;
  can_cancel: boolean;
  /** The approval before the card came back, to start from. */
  last_approval: Doc<"execution-decision"> | null;
  outcome: Doc<"outcome"> | null;
  events: (CardEvent & { believed: boolean })[];
  events_left_out: number;
}

async function undoOf(inbox: Inbox, record: ValidRecord): Promise<Judged["undo"]> {
  const plan = planUndo(record, inbox.ctx.now());
  if (!plan.kind) return { kind: null, reason: plan.reason };
  const containing = fieldStart("idempotency_key", plan.card.idempotency_key);
  const made = (await inbox.board.list({ source: plan.card.source, containing })).findLast((task) => !wasDropped(task));
  return { kind: plan.kind, prompt: plan.executed.undo_prompt ?? null, task_id: made?.id ?? null };
}

/** The grounds that `explain` gives, without its lifetime totals, whose cost grows with the board. */
async function judged(inbox: Inbox, record: ValidRecord): Promise<Judged> {
  const { card } = record;
  const { decision, track } = await judge(inbox, card);
  const { disposition, reasons } = verdictOf(record)?.doc ?? decision;
  const start = disposition === "interrupt" && !timeoutRefusal(card) ? waitStart(record, inbox.ctx) : undefined;
  return {
    card,
    disposition,
    reasons,
    track,
    is_track_partial: !track.latest_reset && track.approved + track.overridden >= CONFIDENCE_WINDOW,
    regret_effect: regretEffect(card),
    default_at: (start === undefined ? undefined : timeoutMoment(card, start)) ?? null,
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
    fate: fateOf(record),
    can_cancel: cancelRefusal(inbox, record) === undefined,
    last_approval: events.filter(isChoice).findLast((event) => event.kind === "execution-decision")?.doc ?? null,
    outcome: outcomeOf(record) ?? null,
    events: events.slice(-MAX_EVENTS).map((event) => ({ ...event, believed: isBelieved(event) })),
    events_left_out: Math.max(0, events.length - MAX_EVENTS),
  };
}
