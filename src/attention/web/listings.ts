import { parseRecord } from "../../core/json-lines.ts";
import { type Status, type Task, total, WAITING } from "../board/board.ts";
import { archivedAt, type Fate, fateOf } from "../board/fate.ts";
import { checkBody, eventsOf, milliseconds } from "../board/record.ts";
import type { Card, Option } from "../cards/schemas.ts";
import { getRecord, type Inbox } from "../cards/store.ts";
import { URGENCIES } from "../cards/vocabulary.ts";
import { listSources, troubleWith } from "../loop/sources.ts";
import { primaryOption } from "../policy/disposition.ts";
import type { BoardMemory } from "./board-memory.ts";

export type ListName = "inbox" | "log" | "archive";

const STATUSES: Record<ListName, readonly Status[]> = {
  inbox: WAITING,
  log: ["scheduled", "ready", "running", "review", "done"],
  archive: ["archived"],
};
/** On Hermes, reading each record starts a process. */
const RECORDS_AT_ONCE = 8;

export interface Row {
  id: string;
  title: string;
  status: Status;
  source: string | null;
  /** Null for a malformed card. */
  urgency: Card["urgency"] | null;
  /** When it was made, last ran or was archived, by its list. In milliseconds. */
  at: number;
  deadline: string | null;
  group: string | null;
  /** The summary, or the result. */
  line: string;
  risk: Pick<Option, "reversibility" | "absolute_floor"> | null;
  /** In the inbox, this means that a run failed. */
  has_run: boolean;
  fate?: Fate | null;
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

/** For sorting and searching: only the cards that are shown are validated. */
function uncheckedCard(body: string): Partial<Card> {
  return parseRecord(body ?? "") ?? {};
}

/** The most urgent first, then by deadline, then the newest. */
function byUrgency(tasks: readonly Task[]): Task[] {
  const keyed = tasks.map((task, index) => {
    const { urgency, deadline } = uncheckedCard(task.body);
    const due = (typeof deadline === "string" && Date.parse(deadline)) || Number.MAX_SAFE_INTEGER;
    return { task, index, rank: URGENCIES.indexOf(urgency as Card["urgency"]), due };
  });
  return keyed.sort((a, b) => b.rank - a.rank || a.due - b.due || b.index - a.index).map(({ task }) => task);
}

function lastMoved({ completed_at, started_at, created_at }: Task): number {
  return milliseconds(completed_at ?? started_at ?? created_at);
}

/** Unfinished work first. */
function byRecency(tasks: readonly Task[]): Task[] {
  const keyed = tasks.map((task) => ({ task, isDone: Number(task.status === "done"), at: lastMoved(task) })).reverse();
  return keyed.sort((a, b) => a.isDone - b.isDone || b.at - a.at).map(({ task }) => task);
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

async function decidedRows(inbox: Inbox, ids: readonly string[]): Promise<Row[]> {
  const rows: Row[] = [];
  for (let start = 0; start < ids.length; start += RECORDS_AT_ONCE) {
    const batch = ids.slice(start, start + RECORDS_AT_ONCE);
    for (const record of await Promise.all(batch.map((id) => getRecord(inbox, id))))
      rows.push({
        ...rowOf(record.task, record.card),
        ...(record.task.status === "archived" && { at: archivedAt(record) }),
        fate: fateOf(record),
        regretted: eventsOf(record, "regret").length > 0,
      });
  }
  return rows;
}

/** The first `limit` cards of a list that hold every word of `query`. */
export async function listing(
  inbox: Inbox,
  memory: BoardMemory,
  list: ListName,
  query: string,
  limit: number,
): Promise<Listing> {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = ({ id, title, result, body }: Task): boolean => {
    const { summary, source, origin_descriptor, class: kind } = uncheckedCard(body);
    const text = [id, title, result, summary, source, origin_descriptor, kind]
      .filter((part) => typeof part === "string")
      .join("\n")
      .toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const find = async (): Promise<Task[]> => {
    const all = await inbox.board.list({ statuses: STATUSES[list] });
    return words.length > 0 ? all.filter(matches) : all;
  };
  if (list === "inbox") {
    const tasks = byUrgency(await find());
    const rows = tasks.slice(0, limit).map((task) => rowOf(task, checkBody(task).value));
    return { ok: true, total: tasks.length, rows };
  }
  let ids: string[];
  if (list === "log") ids = byRecency(await find()).map(({ id }) => id);
  else {
    const found = words.length > 0 ? new Set((await find()).map(({ id }) => id)) : undefined;
    ids = (await memory.archivedIds(inbox)).filter((id) => found?.has(id) ?? true);
  }
  return { ok: true, total: ids.length, rows: await decidedRows(inbox, ids.slice(0, limit)) };
}

export async function pulse({ board, ctx }: Inbox, demo: boolean): Promise<Pulse> {
  const signature = await board.signature();
  const counts = await board.counts();
  return {
    ok: true,
    failing_sources: listSources(ctx).filter(troubleWith).length,
    signature,
    board: board.kind,
    demo,
    waiting: total(counts, WAITING),
    to_review: counts.done ?? 0,
    now: ctx.now(),
  };
}
