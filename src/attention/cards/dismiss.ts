import { type Task, WAITING } from "../board/board.ts";
import { withdrawVoidProposals } from "../policy/void-proposals.ts";
import { type Acted, acted, correction, dismissalDecision, noteFrom, wrongStatus } from "./decisions.ts";
import { commentsFor, getRecord, type Inbox } from "./store.ts";
import { DISCARDED_MARKER, IRRELEVANT_VIA, PERSON, PERSON_VIA, PROPOSAL_CLASSES, stamp } from "./vocabulary.ts";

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
