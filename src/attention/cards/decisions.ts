// What a person's decisions on a card share. The decisions are in execute.ts, dismiss.ts, cancel.ts, review.ts and undo.ts.
// Never offer those to an assistant: each is sealed as the person's own.

import { Failure } from "../../system/failure.ts";
import type { Status, Task } from "../board/board.ts";
import type { Card, Doc } from "./schemas.ts";
import type { Inbox } from "./store.ts";
import { PERSON, PERSON_VIA } from "./vocabulary.ts";

export interface Acted {
  ok: true;
  task_id: string;
  status: Status;
  action: string;
}

export function acted(id: string, status: Status, action: string = `already-${status}`): Acted {
  return { ok: true, task_id: id, status, action };
}

export function wrongStatus({ id, status }: Task, verb: string): Failure {
  return new Failure(`the card ${id} is ${status}, so it cannot be ${verb}`, {
    hint: `See \`perseus keryx show ${id}\`.`,
  });
}

/** The person's words as they are stored: masked, and null when empty. */
export function noteFrom({ ctx, board }: Inbox, text: string | null | undefined): string | null {
  const size = Buffer.byteLength(text ?? "");
  if (size > board.limits.noteBytes)
    throw new Failure(`the note has ${size} bytes, over the limit of ${board.limits.noteBytes}`, {
      hint: "Shorten it.",
    });
  return ctx.redactForStore(text?.trim() ?? "") || null;
}

/** The document that keeps a note for the card's collector. There is none without a note. */
export function correction(
  card: Card,
  kind: Doc<"correction">["kind"],
  note: string | null,
  at: string,
): Doc<"correction">[] {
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
