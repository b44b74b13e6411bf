import { Failure } from "../../system/failure.ts";
import { WAITING } from "../board/board.ts";
import { fateOf } from "../board/fate.ts";
import { type CardRecord, isMarker } from "../board/record.ts";
import { withdrawVoidProposals } from "../policy/void-proposals.ts";
import { type Acted, acted } from "./decisions.ts";
import { commentsFor, getRecord, type Inbox } from "./store.ts";
import { CANCELLED_MARKER, GATE_CLASS, RUN_MARKER, stamp, WAIT_CLASS } from "./vocabulary.ts";

/** A task's gate is done as soon as it is approved, though `agora run` may come for it much later. */
function isUnusedGate({ task, card, events }: CardRecord): boolean {
  return task.status === "done" && card?.class === GATE_CLASS && !events.some((event) => isMarker(event, RUN_MARKER));
}

/** Why the card cannot be brought back to the inbox, if that is so. */
export function cancelRefusal({ board }: Inbox, record: CardRecord): string | undefined {
  const { status, completed_at } = record.task;
  if (status === "ready" || (board.kind === "embedded" && isUnusedGate(record))) return undefined;
  if (status === "running") return "a worker has started it";
  if (completed_at || status === "done") return "it is done";
  if (status !== "archived") return `it is ${status}`;
  const fate = fateOf(record);
  if (fate !== "dismissed" && fate !== "irrelevant" && fate !== "expired") return "it was not dismissed";
  // Brought back after its conversation went on, the card would never leave.
  if (record.card?.class === WAIT_CLASS) return "it only told of a wait, which is answered in the assistant";
  return board.kind === "hermes"
    ? "Hermes cannot bring back an archived card, so a dismissal there is final"
    : undefined;
}

/** Takes back an approval that has not run, or a dismissal. The card waits again, and that decision counts for nothing. */
export async function cancelCard(inbox: Inbox, id: string): Promise<Acted> {
  const record = await getRecord(inbox, id);
  const { task, card } = record;
  if (WAITING.includes(task.status)) return acted(id, task.status);
  const refusal = cancelRefusal(inbox, record);
  if (refusal) {
    const hasRun = task.status !== "archived" || task.completed_at;
    throw new Failure(`the card ${id} cannot be taken back: ${refusal}`, {
      hint: hasRun
        ? `What has run can be put right with \`perseus keryx undo ${id}\`.`
        : `\`perseus keryx show ${id}\` still shows what it offered.`,
    });
  }
  const comments = commentsFor(inbox, task, { marker: CANCELLED_MARKER, at: stamp(inbox.ctx.now()) });
  if (!(await inbox.board.move(id, { from: [task.status], to: "blocked", comments }))) return cancelCard(inbox, id);
  if (card) await withdrawVoidProposals(inbox, card.collector);
  return acted(id, "blocked", "cancelled");
}
