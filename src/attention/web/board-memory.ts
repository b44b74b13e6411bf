// What the server keeps between requests, so that a view of the whole board redoes only the cards that changed.
// It is for showing: a decision always reads its card afresh.
import { redactionSettings } from "../../core/secrets.ts";
import { redactDeep } from "../../text/redaction.ts";
import { type Status, type Task, type Thread, UNARCHIVED } from "../board/board.ts";
import { archivedAt } from "../board/fate.ts";
import { type CardRecord, checkBody } from "../board/record.ts";
import { type Inbox, listRecords, recordOf } from "../cards/store.ts";
import { problemLines } from "../cards/validate.ts";

/** Past this many changed cards, reading them all at once is quicker. */
const MAX_SINGLE_READS = 200;

interface Derivation<T> {
  statuses?: readonly Status[];
  /** A key for all that the result depends on besides the card. Results are worked out again when it changes. */
  basis: string;
  one(thread: Thread): T;
  all(): Promise<T[]>;
}

/** Something worked out from each card, and kept until that card changes. */
class PerCard<T extends { task: Pick<Task, "id"> }> {
  private basis = "";
  private kept = new Map<string, { version: string; value: T }>();

  async current({ board }: Inbox, { statuses, basis, one, all }: Derivation<T>): Promise<T[]> {
    // The versions are read first, so a card that changes meanwhile is read again next time.
    const versions = await board.versions?.(statuses);
    if (!versions) return all();
    const last: typeof this.kept = basis === this.basis ? this.kept : new Map();
    const changed = versions.filter(([id, version]) => last.get(id)?.version !== version);
    const readChanged = async (): Promise<T[]> =>
      (await Promise.all(changed.map(([id]) => board.get(id)))).flatMap((thread) => (thread ? [one(thread)] : []));
    const values = await (changed.length > MAX_SINGLE_READS ? all() : readChanged());
    const fresh = new Map(values.map((value) => [value.task.id, value]));
    this.basis = basis;
    this.kept = new Map();
    for (const [id, version] of versions) {
      const value = last.get(id)?.version === version ? last.get(id)?.value : fresh.get(id);
      if (value) this.kept.set(id, { version, value });
    }
    return [...this.kept.values()].map(({ value }) => value);
  }
}

/** An item of `/api/tasks`, as masked JSON. */
interface TaskItem {
  task: Pick<Task, "id">;
  isValid: boolean;
  json: string;
}

function taskItem({ ctx }: Inbox, task: Task): TaskItem {
  const { id, title, status, tenant, created_by } = task;
  const { value: card, problems = [] } = checkBody(task);
  const item = card
    ? { id, title, status, source: card.source, tenant, created_by, action_item: card }
    : { task_id: id, title, status, error: problemLines(problems).join("; ") };
  return {
    task: { id },
    isValid: card !== undefined,
    json: JSON.stringify(redactDeep(item, (text) => ctx.redact(text))),
  };
}

export class BoardMemory {
  private readonly keptRecords = new PerCard<CardRecord>();
  private readonly keptItems = new PerCard<TaskItem>();
  private lastTasks: { state: string; reply: Uint8Array } | undefined;
  private lastArchive: { signature: string; ids: string[] } | undefined;

  records(inbox: Inbox): Promise<CardRecord[]> {
    return this.keptRecords.current(inbox, {
      basis: inbox.seal.key,
      one: (thread) => recordOf(inbox, thread),
      all: () => listRecords(inbox),
    });
  }

  /** The last one archived first. Each letter of a search asks again, so the order is kept until the board changes. */
  async archivedIds(inbox: Inbox): Promise<readonly string[]> {
    const { board } = inbox;
    if (!board.archiveOrder) {
      const records = (await listRecords(inbox, { statuses: ["archived"] })).reverse();
      return records.sort((a, b) => archivedAt(b) - archivedAt(a)).map(({ task }) => task.id);
    }
    const signature = await board.signature();
    if (this.lastArchive?.signature !== signature) this.lastArchive = { signature, ids: await board.archiveOrder() };
    return this.lastArchive.ids;
  }

  /** The reply of `/api/tasks`, masked and encoded: every card that is not archived, whole. */
  async tasks(inbox: Inbox): Promise<Uint8Array> {
    const { board, ctx } = inbox;
    const masking = JSON.stringify(redactionSettings(ctx));
    // Hermes is polled, so its signature may lag behind a change.
    const state = board.kind === "hermes" ? undefined : `${await board.signature()} ${masking}`;
    if (state && this.lastTasks?.state === state) return this.lastTasks.reply;
    const items = await this.keptItems.current(inbox, {
      statuses: UNARCHIVED,
      basis: masking,
      one: ({ task }) => taskItem(inbox, task),
      all: async () => (await board.list({ statuses: UNARCHIVED })).map((task) => taskItem(inbox, task)),
    });
    const listed = (isValid: boolean): string =>
      items
        .filter((item) => item.isValid === isValid)
        .map(({ json }) => json)
        .join();
    const reply = Buffer.from(`{"ok":true,"tasks":[${listed(true)}],"errors":[${listed(false)}]}`);
    this.lastTasks = state ? { state, reply } : undefined;
    return reply;
  }
}
