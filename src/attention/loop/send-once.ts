// A send and its record cannot be one step. The attempt is recorded first, so a kill between them can lose a message
// but never repeat one.
import { join } from "node:path";
import { describeError } from "../../system/failure.ts";
import { inTurn } from "../../system/locks.ts";
import { keryxFolder } from "../board/places.ts";
import { type CardRecord, type CommentDocument, eventsOf } from "../board/record.ts";
import { commentsFor, type Inbox } from "../cards/store.ts";
import { stamp } from "../cards/vocabulary.ts";
import { type Message, mayHaveArrived, type Target } from "./targets.ts";

const SENDING = "keryx:sending";
const NOT_SENT = "keryx:not-sent";
const LOCK_WAIT_MS = 60_000;

export interface Subject {
  record: CardRecord;
  key: string;
}

function markers({ record, key }: Subject, name: string): number {
  return eventsOf(record, "marker").filter(({ doc }) => doc.marker === name && doc.dedupe_key === key).length;
}

export function failedSends(subject: Subject): number {
  return markers(subject, NOT_SENT);
}

/** Whether an attempt was made that is not known to have failed. */
export function wasAttempted(subject: Subject): boolean {
  return markers(subject, SENDING) > failedSends(subject);
}

/** One sender at a time. Read the board inside `work`, so that it shows what the last sender did. */
export function asOnlySender<T>({ ctx }: Inbox, work: () => Promise<T>): Promise<T> {
  return inTurn(join(keryxFolder(ctx), "sending.lock"), LOCK_WAIT_MS, work);
}

/** Gives the reason when the message is not known to have arrived. */
export async function sendOnce(
  inbox: Inbox,
  target: Target,
  message: Message,
  subjects: readonly Subject[],
): Promise<string | undefined> {
  const note = async (document: (key: string, at: string) => CommentDocument): Promise<void> => {
    for (const { record, key } of subjects)
      await inbox.board.comment(record.task.id, commentsFor(inbox, record.task, document(key, stamp(inbox.ctx.now()))));
  };
  const { ctx } = inbox;
  await note((dedupe_key, at) => ({ marker: SENDING, dedupe_key, at }));
  try {
    await target.send({ ...message, title: ctx.redact(message.title), text: ctx.redact(message.text) });
  } catch (error) {
    const reason = ctx.redact(describeError(error));
    if (mayHaveArrived(error)) return `it may have arrived, so it is not sent again: ${reason}`;
    await note((dedupe_key, at) => ({ marker: NOT_SENT, dedupe_key, reason, at }));
    return reason;
  }
  const channel = message.kind === "interrupt" ? "interrupt" : "digest";
  await note((dedupe_key, sent_at) => ({
    schema: "keryx.notification.v1",
    channel,
    target: target.label,
    sent_at,
    dedupe_key,
  }));
  return undefined;
}
