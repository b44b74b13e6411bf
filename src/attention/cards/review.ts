// What a person says of a card afterwards: that they have seen its result, or that they regret it.
import { eventsOf } from "../board/record.ts";
import { primaryOption } from "../policy/disposition.ts";
import { withdrawVoidProposals } from "../policy/void-proposals.ts";
import { cancelCard } from "./cancel.ts";
import { type Acted, acted, correction, noteFrom, wrongStatus } from "./decisions.ts";
import type { Card, Doc } from "./schemas.ts";
import { commentsFor, getRecord, getValidRecord, type Inbox } from "./store.ts";
import { isOwnClass, PERSON, PROPOSAL_CLASSES, REVIEWED_MARKER, stamp } from "./vocabulary.ts";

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
