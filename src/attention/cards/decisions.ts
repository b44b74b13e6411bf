// What a person does to a card. Never offer these to an assistant: each is sealed as the person's own.

import { Failure } from "../../system/failure.ts";
import { oneLine } from "../../text/markdown.ts";
import { type NewComment, type Status, type Task, WAITING } from "../board/board.ts";
import { fateOf } from "../board/fate.ts";
import { approvalOf, type CardRecord, eventsOf, isOverride, verdictOf } from "../board/record.ts";
import { deedFor } from "../loop/own-collector.ts";
import { primaryOption } from "../policy/disposition.ts";
import { applyProposal } from "../policy/policy.ts";
import { refuseIfVoid, withdrawVoidProposals } from "../policy/void-proposals.ts";
import { loggedOutcome, performDeed } from "./runs.ts";
import type { Card, Doc } from "./schemas.ts";
import { commentsFor, getRecord, getValidRecord, type Inbox } from "./store.ts";
import {
  CANCELLED_MARKER,
  COPY_VIA,
  DISCARDED_MARKER,
  GATE_CLASS,
  IRRELEVANT_VIA,
  isAnswer,
  isOwnClass,
  PERSON,
  PERSON_VIA,
  PROPOSAL_CLASSES,
  REPLACED_MARKER,
  REVIEWED_MARKER,
  stamp,
} from "./vocabulary.ts";

export interface Acted {
  ok: true;
  task_id: string;
  status: Status;
  action: string;
}

function acted(id: string, status: Status, action: string = `already-${status}`): Acted {
  return { ok: true, task_id: id, status, action };
}

function wrongStatus({ id, status }: Task, verb: string): Failure {
  return new Failure(`the card ${id} is ${status}, so it cannot be ${verb}`, {
    hint: `See \`perseus keryx show ${id}\`.`,
  });
}

function noteFrom({ ctx, board }: Inbox, text: string | null | undefined): string | null {
  const size = Buffer.byteLength(text ?? "");
  if (size > board.limits.noteBytes)
    throw new Failure(`the note has ${size} bytes, over the limit of ${board.limits.noteBytes}`, {
      hint: "Shorten it.",
    });
  return ctx.redactForStore(text?.trim() ?? "") || null;
}

function correction(card: Card, kind: Doc<"correction">["kind"], note: string | null, at: string): Doc<"correction">[] {
  if (note === null) return [];
  const { collector, external_id, idempotency_key } = card;
  return [
    {
      schema: "keryx.correction.v1",
      collector,
      class: card.class,
      external_id,
      idempotency_key,
      kind,
      note,
      recorded_by: PERSON,
      recorded_via: PERSON_VIA,
      recorded_at: at,
    },
  ];
}

export function executionDecision(
  optionId: string,
  feedback: string | null,
  by: string,
  via: string,
  at: string,
): Doc<"execution-decision"> {
  return {
    schema: "keryx.execution_decision.v1",
    selected_option_id: optionId,
    user_feedback: feedback,
    approved_by: by,
    approved_via: via,
    approved_at: at,
  };
}

export function dismissalDecision(
  card: Card,
  reason: string | null,
  by: string,
  via: string,
  at: string,
): Doc<"dismissal-decision"> {
  return {
    schema: "keryx.dismissal_decision.v1",
    dismissal_scope: "exact_item",
    reason,
    dismissed_external_id: card.external_id,
    dismissed_idempotency_key: card.idempotency_key,
    dismissed_by: by,
    dismissed_via: via,
    dismissed_at: at,
  };
}

export interface Executed extends Acted {
  selected_option_id: string;
  dispatched: boolean;
  /** What was done, where Perseus did it at once. */
  result?: string;
}

/**
 * Approves an option. A policy proposal that this Perseus made is applied at once, with the action `applied`.
 * Approving the same option again after a failed run keeps its feedback, unless new or empty feedback is given.
 */
export async function executeCard(
  inbox: Inbox,
  id: string,
  optionId: string,
  feedback?: string | null,
  dispatch: boolean = false,
): Promise<Executed> {
  const record = await getValidRecord(inbox, id);
  const { task, card } = record;
  const [option, twin] = card.options.filter((candidate) => candidate.id === optionId);
  if (!option)
    throw new Failure(`the card ${id} has no option "${optionId}"`, {
      hint: `Choose from: ${card.options.map((each) => each.id).join(", ")}.`,
    });
  if (twin) throw new Failure(`the card ${id} has two options named "${optionId}"`, { hint: "Dismiss it." });
  if (["ready", "running", "done"].includes(task.status)) {
    const chosen = (approvalOf(record) ?? verdictOf(record))?.doc.selected_option_id;
    return { ...acted(id, task.status), selected_option_id: chosen ?? optionId, dispatched: false };
  }
  if (!WAITING.includes(task.status)) throw wrongStatus(task, "approved");
  const earlier = approvalOf(record)?.doc;
  const note = noteFrom(inbox, feedback ?? (earlier?.selected_option_id === optionId ? earlier.user_feedback : null));
  if (option.requires_input && note === null)
    throw new Failure(`the option "${optionId}" needs your input`, { hint: "Give it as feedback (`--feedback`)." });

  const at = stamp(inbox.ctx.now());
  const approvalOn = (cardId: string, via: string): NewComment[] =>
    commentsFor(
      inbox,
      { id: cardId, body: task.body },
      executionDecision(optionId, note, PERSON, via, at),
      ...correction(card, "approval_feedback", note, at),
    );
  const deed = await deedFor(inbox, record, optionId);
  if (deed) {
    const commentsWith = (result: string): NewComment[] => [
      ...approvalOn(id, PERSON_VIA),
      ...commentsFor(inbox, task, loggedOutcome(optionId, result, PERSON_VIA, at)),
    ];
    const result = await performDeed(inbox, task, () => deed(note), commentsWith);
    if (result === undefined) return executeCard(inbox, id, optionId, feedback, dispatch);
    return { ...acted(id, "done", "approved"), selected_option_id: optionId, dispatched: false, result };
  }
  const isProposal = PROPOSAL_CLASSES.includes(card.class);
  if (isProposal) await refuseIfVoid(inbox, record);
  const answer = isAnswer(card.class, optionId) ? [option.label, note].filter(Boolean).join(": ") : undefined;
  // A policy proposal skips `ready`: no worker runs it, and if applying it is interrupted it stays in the inbox.
  const needsNoRun = card.class === GATE_CLASS || answer !== undefined;
  const approved = needsNoRun ? "done" : "ready";
  const to = isProposal ? undefined : approved;
  const copy =
    task.status === "triage" && to === "ready"
      ? await inbox.board.replaceIfStuck?.(id, (task_id) => ({
          onCopy: approvalOn(task_id, COPY_VIA),
          onOriginal: commentsFor(inbox, task, { marker: REPLACED_MARKER, task_id, reason: `see ${task_id}` }),
        }))
      : undefined;
  const outcome = answer ? commentsFor(inbox, task, loggedOutcome(optionId, answer, PERSON_VIA, at)) : [];
  const comments = [...approvalOn(id, PERSON_VIA), ...outcome];
  if (!copy && !(await inbox.board.move(id, { from: WAITING, to, comments, result: answer && oneLine(answer, 500) })))
    return executeCard(inbox, id, optionId, feedback, dispatch);
  if (isOverride(card, optionId)) await withdrawVoidProposals(inbox, card.collector);
  const done = (status: Status, action: string, dispatched = false): Executed => ({
    ...acted(copy ?? id, status, action),
    selected_option_id: optionId,
    dispatched,
  });
  if (needsNoRun) return done("done", "approved");
  if (!isProposal) return done("ready", "promoted", dispatch && ((await inbox.board.dispatch?.()) ?? false));
  // Anyone can write to a Hermes board, so an unsigned proposal could describe one rule and hold another.
  if (verdictOf(record)?.proof !== "sealed") {
    inbox.ctx.warn(
      `this Perseus did not make ${id}. Check the rule in its \`source_refs\`, then run \`perseus keryx policy apply ${id}\`.`,
    );
    return done(task.status, "approved");
  }
  await applyProposal(inbox, id);
  return done("done", "applied");
}

export interface Dismissed extends Acted {
  dismissal_scope: "exact_item";
  external_id: string | null;
  idempotency_key: string | null;
}

/** Nothing is learnt from a card that is malformed, or that `isIrrelevant` by now. */
export async function dismissCard(
  inbox: Inbox,
  id: string,
  reason?: string | null,
  isIrrelevant: boolean = false,
): Promise<Dismissed> {
  const { task, card } = await getRecord(inbox, id);
  const item = {
    dismissal_scope: "exact_item",
    external_id: card?.external_id ?? null,
    idempotency_key: card?.idempotency_key ?? null,
  } as const;
  if (task.status === "done" || task.status === "archived") return { ...acted(id, task.status), ...item };
  if (!WAITING.includes(task.status)) throw wrongStatus(task, "dismissed");
  const [note, at] = [noteFrom(inbox, reason), stamp(inbox.ctx.now())];
  const kind = PROPOSAL_CLASSES.includes(card?.class ?? "") ? "policy_rejection_feedback" : "rejection_feedback";
  const documents = card
    ? [
        dismissalDecision(card, note, PERSON, isIrrelevant ? IRRELEVANT_VIA : PERSON_VIA, at),
        ...correction(card, kind, isIrrelevant ? null : note, at),
      ]
    : [{ marker: DISCARDED_MARKER, at }];
  const moved = await inbox.board.move(id, {
    from: WAITING,
    to: "archived",
    comments: commentsFor(inbox, task, ...documents),
  });
  if (!moved) return dismissCard(inbox, id, reason, isIrrelevant);
  if (card && !isIrrelevant) await withdrawVoidProposals(inbox, card.collector);
  return { ...acted(id, "archived", "archived"), ...item };
}

/** A wrong id refuses them all. A card that no longer waits is left as it is, and its `action` says so. */
export async function dismissCards(
  inbox: Inbox,
  ids: readonly string[],
  reason: string | null | undefined,
  isIrrelevant: boolean,
): Promise<{ ok: true; cards: Acted[] }> {
  const tasks: Task[] = [];
  for (const id of new Set(ids)) tasks.push((await getRecord(inbox, id)).task);
  const cards: Acted[] = [];
  for (const { id, status } of tasks)
    cards.push(WAITING.includes(status) ? await dismissCard(inbox, id, reason, isIrrelevant) : acted(id, status));
  return { ok: true, cards };
}

/** Why the card cannot be brought back to the inbox, if that is so. */
export function cancelRefusal({ board }: Inbox, record: CardRecord): string | undefined {
  const { status, completed_at } = record.task;
  if (status === "ready") return undefined;
  if (status === "running") return "a worker has started it";
  if (completed_at || status === "done") return "it is done";
  if (status !== "archived") return `it is ${status}`;
  const fate = fateOf(record);
  if (fate !== "dismissed" && fate !== "irrelevant" && fate !== "expired") return "it was not dismissed";
  return board.kind === "hermes" ? "Hermes cannot bring back an archived card" : undefined;
}

/** Takes back an approval that has not run, or a dismissal. The card waits again, and that decision counts for nothing. */
export async function cancelCard(inbox: Inbox, id: string): Promise<Acted> {
  const record = await getRecord(inbox, id);
  const { task, card } = record;
  if (WAITING.includes(task.status)) return acted(id, task.status);
  const refusal = cancelRefusal(inbox, record);
  if (refusal)
    throw new Failure(`the card ${id} cannot be taken back: ${refusal}`, {
      hint: `See \`perseus keryx show ${id}\`. What has run can be put right with \`perseus keryx undo ${id}\`.`,
    });
  const comments = commentsFor(inbox, task, { marker: CANCELLED_MARKER, at: stamp(inbox.ctx.now()) });
  if (!(await inbox.board.move(id, { from: [task.status], to: "blocked", comments }))) return cancelCard(inbox, id);
  if (card) await withdrawVoidProposals(inbox, card.collector);
  return acted(id, "blocked", "cancelled");
}

export async function markReviewed(inbox: Inbox, id: string): Promise<Acted> {
  const { task } = await getRecord(inbox, id);
  if (task.status === "archived") return acted(id, "archived");
  if (task.status !== "done") throw wrongStatus(task, "marked as reviewed");
  const comments = commentsFor(inbox, task, {
    marker: REVIEWED_MARKER,
    reviewed_by: PERSON,
    reviewed_at: stamp(inbox.ctx.now()),
  });
  const moved = await inbox.board.move(id, { from: ["done"], to: "archived", comments });
  return moved ? acted(id, "archived", "reviewed") : markReviewed(inbox, id);
}

export type RegretKind = Doc<"regret">["kind"];

/** What a regret of this card changes, in a sentence. */
export function regretEffect(card: Card): string {
  if (PROPOSAL_CLASSES.includes(card.class)) return "A regret changes no rule. To stop a rule, revoke it.";
  if (isOwnClass(card.class)) return "A regret changes nothing here, since such cards never run without you.";
  const reset = `Confidence in ${card.class} goes back to cold`;
  return primaryOption(card).reversibility === "read_only"
    ? `${reset}, but read-only cards need no confidence and can still run silently. To be asked, have the collector propose review.`
    : `${reset}, so no rule runs such cards silently until it is earned again.`;
}

export interface Regretted {
  ok: true;
  task_id: string;
  kind: RegretKind;
  action: "recorded" | "already-recorded";
  effect: string;
}

/** A card is regretted once, though a later note is kept. One that should not have been let run, and has not, is taken back. */
export async function recordRegret(
  inbox: Inbox,
  id: string,
  kind: RegretKind,
  text?: string | null,
): Promise<Regretted> {
  const record = await getValidRecord(inbox, id);
  const { task, card } = record;
  const [note, at] = [noteFrom(inbox, text), stamp(inbox.ctx.now())];
  if (task.status === "ready" && kind === "should_have_asked") await cancelCard(inbox, id);
  const isRepeat = eventsOf(record, "regret").some(({ doc }) => doc.kind === kind);
  const regret: Doc<"regret"> = { schema: "keryx.regret.v1", kind, note, recorded_by: PERSON, recorded_at: at };
  const documents = [...(isRepeat ? [] : [regret]), ...correction(card, "silent_regret_feedback", note, at)];
  await inbox.board.comment(id, commentsFor(inbox, task, ...documents));
  await withdrawVoidProposals(inbox, card.collector);
  return {
    ok: true,
    task_id: id,
    kind,
    action: isRepeat ? "already-recorded" : "recorded",
    effect: regretEffect(card),
  };
}
