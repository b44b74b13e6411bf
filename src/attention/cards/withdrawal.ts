// Cards that leave because their cause is gone, which is no decision of the person's and costs no trust.
import type { Context } from "../../core/context.ts";
import { parseRecord } from "../../core/json-lines.ts";
import { type Status, type Task, WAITING } from "../board/board.ts";
import { fateOf } from "../board/fate.ts";
import { type CardRecord, isMarker } from "../board/record.ts";
import { masked, maskedKey } from "./create.ts";
import type { Card } from "./schemas.ts";
import { commentsFor, getRecord, type Inbox } from "./store.ts";
import { CLEARED_MARKER, stamp, WITHDRAWN_MARKER } from "./vocabulary.ts";

/** A board holds each key once, so a key's later cards are numbered. */
const NUMBER = /:again-(\d+)$/;

/** The key as its collector gave it. */
export function firstKey(key: string): string {
  return key.replace(NUMBER, "");
}

/** False when the card is in none of `from`. */
export function withdrawCard(
  inbox: Inbox,
  task: Task,
  reason: string,
  from: readonly Status[] = WAITING,
): Promise<boolean> {
  const comments = commentsFor(inbox, task, { marker: WITHDRAWN_MARKER, reason, at: stamp(inbox.ctx.now()) });
  return inbox.board.move(task.id, { from, to: "archived", comments });
}

/** Frees a card's key, and withdraws the card unless it has started or left. True if it was withdrawn. */
export async function releaseKey(inbox: Inbox, task: Task): Promise<boolean> {
  if (await withdrawCard(inbox, task, "its cause is gone", [...WAITING, "ready"])) return true;
  await inbox.board.comment(task.id, commentsFor(inbox, task, { marker: CLEARED_MARKER }));
  return false;
}

/** Whether a card can be replaced. A dismissal stands, and so does an approval that has yet to run. */
export function isOpenToNews({ status, completed_at }: Task): boolean {
  return WAITING.includes(status) || Boolean(completed_at);
}

/** Whether `next` should take the card's place. */
export function isOutdated({ task, card }: CardRecord, next: Card, ctx: Context): boolean {
  const content = (each?: Card): object => ({ ...each, idempotency_key: "", created_at: "" });
  return isOpenToNews(task) && !Bun.deepEquals(content(card), content(masked(next, (text) => ctx.redact(text))));
}

/** The newest card for each of one source's keys, as they were when this was made. */
export class CardKeys {
  private readonly inbox: Inbox;
  private readonly newest = new Map<string, { task: Task; number: number }>();

  private constructor(inbox: Inbox, tasks: readonly Task[]) {
    this.inbox = inbox;
    for (const task of tasks) {
      const key = String(parseRecord(task.body ?? "")?.idempotency_key);
      const number = Number(NUMBER.exec(key)?.[1] ?? 1);
      if (number > (this.newest.get(firstKey(key))?.number ?? 0)) this.newest.set(firstKey(key), { task, number });
    }
  }

  static async of(inbox: Inbox, source: string): Promise<CardKeys> {
    return new CardKeys(inbox, await inbox.board.list({ source }));
  }

  /** The card that keeps the key from making another. */
  async holder(key: string): Promise<CardRecord | undefined> {
    const id = this.newest.get(maskedKey(key))?.task.id;
    const record = id === undefined ? undefined : await getRecord(this.inbox, id);
    if (!record || WAITING.includes(record.task.status)) return record;
    const isWithdrawn = record.task.status === "archived" && fateOf(record) === "withdrawn";
    return isWithdrawn || record.events.some((event) => isMarker(event, CLEARED_MARKER)) ? undefined : record;
  }

  /** What the key's next card is stored under. */
  next(key: string): string {
    const number = this.newest.get(maskedKey(key))?.number;
    return number ? `${maskedKey(key)}:again-${number + 1}` : key;
  }

  startingWith(prefix: string, statuses?: readonly Status[]): string[] {
    return [...this.newest].flatMap(([key, { task }]) =>
      key.startsWith(prefix) && (statuses?.includes(task.status) ?? true) ? key : [],
    );
  }
}
