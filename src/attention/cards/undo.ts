import { Failure } from "../../system/failure.ts";
import type { Status } from "../board/board.ts";
import { decide } from "../policy/disposition.ts";
import { storeAfresh } from "./create.ts";
import { executionDecision } from "./decisions.ts";
import type { Option } from "./schemas.ts";
import { getValidRecord, type Inbox } from "./store.ts";
import { planUndo, type UndoKind } from "./undo-plan.ts";
import { PERSON, stamp } from "./vocabulary.ts";

export interface Undone {
  ok: true;
  task_id: string;
  executed_option_id: string;
  reversibility: Option["reversibility"];
  undo_kind: UndoKind;
  /** The status of the card that undoes the run. */
  status: Status;
  undo_task_id: string;
}

/** Makes the card that reverses or corrects a run, as the person's own decision. The first card stays as it is. */
export async function undoCard(inbox: Inbox, id: string): Promise<Undone> {
  const [record, now] = [await getValidRecord(inbox, id), inbox.ctx.now()];
  const plan = planUndo(record, now);
  if (!plan.kind) throw new Failure(`the card ${id} has no undo: ${plan.reason}`);
  const decision = decide(plan.card, [], "cold");
  // The undo prompt of a card that was edited after its run is shown to the person first.
  const isIntact = record.events.some(
    ({ kind, proof }) => proof !== "none" && (kind === "execution-decision" || kind === "policy-decision"),
  );
  const approval =
    plan.kind !== "corrective_card" && isIntact
      ? executionDecision(decision.option_id, null, PERSON, "keryx-undo", stamp(now))
      : undefined;
  const made = await storeAfresh(inbox, plan.card, decision, approval);
  return {
    ok: true,
    task_id: id,
    executed_option_id: plan.executed.id,
    reversibility: plan.executed.reversibility,
    undo_kind: plan.kind,
    status: made.status,
    undo_task_id: made.id,
  };
}
