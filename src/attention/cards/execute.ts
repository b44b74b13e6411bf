import { Failure } from "../../system/failure.ts";
import { oneLine } from "../../text/markdown.ts";
import { type NewComment, type Status, WAITING } from "../board/board.ts";
import { approvalOf, isOverride, verdictOf } from "../board/record.ts";
import { deedFor } from "../loop/own-collector.ts";
import { applyProposal } from "../policy/policy.ts";
import { refuseIfVoid, withdrawVoidProposals } from "../policy/void-proposals.ts";
import { type Acted, acted, correction, executionDecision, noteFrom, wrongStatus } from "./decisions.ts";
import { loggedOutcome, performDeed } from "./runs.ts";
import { commentsFor, getValidRecord, type Inbox } from "./store.ts";
import {
  COPY_VIA,
  GATE_CLASS,
  isAnswer,
  PERSON,
  PERSON_VIA,
  PROPOSAL_CLASSES,
  REPLACED_MARKER,
  stamp,
} from "./vocabulary.ts";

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
