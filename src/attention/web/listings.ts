import { parseRecord } from "../../core/json-lines.ts";
import { type Status, type Task, WAITING } from "../board/board.ts";
import { eventsOf, milliseconds, readRecord } from "../board/record.ts";
import type { Card, Option } from "../cards/schemas.ts";
import { getRecord, type Inbox } from "../cards/store.ts";
import { listSources } from "../loop/store.ts";
import { primaryOption } from "../policy/disposition.ts";
import { type Decider, deciderOf } from "./card-view.ts";

export type ListName = "inbox" | "log" | "archive";

const STATUSES: Record<ListName, readonly Status[]> = {
  inbox: WAITING,
  log: ["scheduled", "ready", "running", "review", "done"],
  archive: ["archived"],
};
const URGENCY_RANK = new Map([
  ["urgent", 0],
  ["soon", 1],
  ["normal", 2],
  ["low", 3],
]);
/** On Hermes, reading each record starts a process. */
const RECORDS_AT_ONCE = 8;

export interface Row {
  id: string;
  title: string;
  status: Status;
  source: string | null;
  /** Null for a malformed card. */
  urgency: Card["urgency"] | null;
  /** When it was made, or in the log when it last ran. In milliseconds. */
  at: number;
  deadline: string | null;
  group: string | null;
  /** The summary, or the result. */
  line: string;
  risk: Pick<Option, "reversibility" | "absolute_floor"> | null;
  /** In the inbox, this means that a run failed. */
  has_run: boolean;
  decided_by?: Decider | null;
  regretted?: boolean;
}

export interface Listing {
  ok: true;
  total: number;
  rows: Row[];
}

export interface Pulse {
  ok: true;
  signature: string;
  board: "embedded" | "hermes";
  demo: boolean;
  waiting: number;
  to_review: number;
  /** Of our own collectors. Asking Hermes about its jobs would start a process. */
  failing_sources: number;
  /** The server's clock, in milliseconds. */
  now: number;
}

/** Checks the body alone, which needs no second trip to the board. */
function bodyOf(inbox: Inbox, task: Task): ReturnType<typeof readRecord> {
  return readRecord({ task, comments: [] }, inbox.seal, 0);
}

/** Unchecked, for sorting and searching: only the cards that are shown are validated. */
function glance(body: string): Partial<Card> {
  return parseRecord(body ?? "") ?? {};
}

/** The most urgent first, then by deadline, then the newest. */
function byUrgency(tasks: readonly Task[]): Task[] {
  const keyed = tasks.map((task, index) => {
    const { urgency, deadline } = glance(task.body);
    const due = (typeof deadline === "string" && Date.parse(deadline)) || Number.MAX_SAFE_INTEGER;
    return { task, index, rank: URGENCY_RANK.get(urgency as string) ?? URGENCY_RANK.size, due };
  });
  return keyed.sort((a, b) => a.rank - b.rank || a.due - b.due || b.index - a.index).map(({ task }) => task);
}

function lastMoved({ completed_at, started_at, created_at }: Task): number {
  return milliseconds(completed_at ?? started_at ?? created_at);
}

/** Unfinished work first. */
function byRecency(tasks: readonly Task[]): Task[] {
  const isDone = (task: Task): number => Number(task.status === "done");
  return tasks.toReversed().sort((a, b) => isDone(a) - isDone(b) || lastMoved(b) - lastMoved(a));
}

function rowOf(task: Task, card: Card | undefined): Row {
  const option = card && primaryOption(card);
  const isWaiting = WAITING.includes(task.status);
  return {
    id: task.id,
    title: task.title,
    status: task.status,
    source: card?.source ?? task.tenant,
    urgency: card?.urgency ?? null,
    at: isWaiting ? milliseconds(task.created_at) : lastMoved(task),
    deadline: card?.deadline ?? null,
    group: card?.ui?.display_group ?? null,
    line: (isWaiting ? null : task.result) ?? card?.summary ?? "",
    risk: option ? { reversibility: option.reversibility, absolute_floor: option.absolute_floor } : null,
    has_run: Boolean(task.started_at),
  };
}

async function decidedRows(inbox: Inbox, tasks: readonly Task[]): Promise<Row[]> {
  const rows: Row[] = [];
  for (let start = 0; start < tasks.length; start += RECORDS_AT_ONCE) {
    const batch = tasks.slice(start, start + RECORDS_AT_ONCE);
    for (const record of await Promise.all(batch.map(({ id }) => getRecord(inbox, id))))
      rows.push({
        ...rowOf(record.task, record.card),
        decided_by: deciderOf(record),
        regretted: eventsOf(record, "regret").length > 0,
      });
  }
  return rows;
}

/** The first `limit` cards of a list that hold every word of `query`. */
export async function listing(inbox: Inbox, list: ListName, query: string, limit: number): Promise<Listing> {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = ({ id, title, result, body }: Task): boolean => {
    const { summary, source, origin_descriptor, class: kind } = glance(body);
    const text = [id, title, result, summary, source, origin_descriptor, kind]
      .filter((part) => typeof part === "string")
      .join("\n")
      .toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const all = await inbox.board.list({ statuses: STATUSES[list] });
  const tasks = words.length > 0 ? all.filter(matches) : all;
  const shown = (list === "inbox" ? byUrgency(tasks) : byRecency(tasks)).slice(0, limit);
  const rows =
    list === "inbox" ? shown.map((task) => rowOf(task, bodyOf(inbox, task).card)) : await decidedRows(inbox, shown);
  return { ok: true, total: tasks.length, rows };
}

export async function pulse({ board, ctx }: Inbox, demo: boolean): Promise<Pulse> {
  const signature = await board.signature();
  const counts = await board.counts();
  const waiting = WAITING.reduce((sum, status) => sum + (counts[status] ?? 0), 0);
  const failing_sources = listSources(ctx).filter(({ status }) => status === "FAILED").length;
  return {
    ok: true,
    failing_sources,
    signature,
    board: board.kind,
    demo,
    waiting,
    to_review: counts.done ?? 0,
    now: ctx.now(),
  };
}
