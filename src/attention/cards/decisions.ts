// What a person does to a card. Never offer these to an assistant: each is sealed as the person's own.

import { Failure } from "../../system/failure.ts";
import { type NewComment, type Status, type Task, WAITING } from "../board/board.ts";
import { approvalOf, verdictOf } from "../board/record.ts";
import { applyProposal } from "../policy/policy.ts";
import { changeIn } from "../policy/proposals.ts";
import type { Card, Doc } from "./schemas.ts";
import { commentsFor, getRecord, getValidRecord, type Inbox } from "./store.ts";
import { COPY_VIA, GATE_CLASS, PERSON, PERSON_VIA, PROPOSAL_CLASSES, REPLACED_MARKER, stamp } from "./vocabulary.ts";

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
}

/** Approves an option. A policy proposal that this Perseus made is applied at once, with the action `applied`. */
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
  const note = noteFrom(inbox, feedback);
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
  const isProposal = PROPOSAL_CLASSES.includes(card.class);
  if (isProposal) changeIn(card);
  // A policy proposal skips `ready`: no worker runs it, and if applying it is interrupted it stays in the inbox.
  const isGate = card.class === GATE_CLASS;
  const approved = isGate ? "done" : "ready";
  const to = isProposal ? undefined : approved;
  const copy =
    task.status === "triage" && to === "ready"
      ? await inbox.board.replaceIfStuck?.(id, (task_id) => ({
          onCopy: approvalOn(task_id, COPY_VIA),
          onOriginal: commentsFor(inbox, task, { marker: REPLACED_MARKER, task_id, reason: `see ${task_id}` }),
        }))
      : undefined;
  if (!copy && !(await inbox.board.move(id, { from: WAITING, to, comments: approvalOn(id, PERSON_VIA) })))
    return executeCard(inbox, id, optionId, feedback, dispatch);
  const done = (status: Status, action: string, dispatched = false): Executed => ({
    ...acted(copy ?? id, status, action),
    selected_option_id: optionId,
    dispatched,
  });
  if (isGate) return done("done", "approved");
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

/** A malformed card can be dismissed too, though nothing is learnt from it. */
export async function dismissCard(inbox: Inbox, id: string, reason?: string | null): Promise<Dismissed> {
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
    ? [dismissalDecision(card, note, PERSON, PERSON_VIA, at), ...correction(card, kind, note, at)]
    : [];
  const moved = await inbox.board.move(id, {
    from: WAITING,
    to: "archived",
    comments: commentsFor(inbox, task, ...documents),
  });
  return moved ? { ...acted(id, "archived", "archived"), ...item } : dismissCard(inbox, id, reason);
}

export async function markReviewed(inbox: Inbox, id: string): Promise<Acted> {
  const { task } = await getRecord(inbox, id);
  if (task.status === "archived") return acted(id, "archived");
  if (task.status !== "done") throw wrongStatus(task, "marked as reviewed");
  const comments = commentsFor(inbox, task, {
    marker: "keryx:reviewed",
    reviewed_by: PERSON,
    reviewed_at: stamp(inbox.ctx.now()),
  });
  const moved = await inbox.board.move(id, { from: ["done"], to: "archived", comments });
  return moved ? acted(id, "archived", "reviewed") : markReviewed(inbox, id);
}

export type RegretKind = Doc<"regret">["kind"];

export async function recordRegret(
  inbox: Inbox,
  id: string,
  kind: RegretKind,
  text?: string | null,
): Promise<{ ok: true; task_id: string; kind: RegretKind; action: "recorded" }> {
  const { task, card } = await getValidRecord(inbox, id);
  const [note, at] = [noteFrom(inbox, text), stamp(inbox.ctx.now())];
  const regret: Doc<"regret"> = { schema: "keryx.regret.v1", kind, note, recorded_by: PERSON, recorded_at: at };
  await inbox.board.comment(
    id,
    commentsFor(inbox, task, regret, ...correction(card, "silent_regret_feedback", note, at)),
  );
  return { ok: true, task_id: id, kind, action: "recorded" };
}
