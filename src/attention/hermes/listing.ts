import { parseRecord } from "../../core/json-lines.ts";
import type { Comment, Filter, Task, Thread } from "../board/board.ts";
import type { CommentCache } from "./comment-cache.ts";
import { isHalfMade, type Kanban, type Row, type Shown } from "./kanban.ts";

const MAX_PROCESSES = 8;
/** Another program's comment leaves no trace in the list, so each listing rereads a few cards older than this. */
const RECHECK_AFTER_MS = 10 * 60_000;

/** A half-made card counts as blocked, so that it shows in the inbox. */
export function taskOf(row: Row): Task {
  return {
    id: row.id,
    title: row.title ?? "",
    body: row.body ?? "",
    status: isHalfMade(row) ? "blocked" : row.status,
    tenant: row.tenant ?? null,
    created_by: row.created_by ?? null,
    created_at: row.created_at,
    started_at: row.started_at ?? null,
    completed_at: row.completed_at ?? null,
    result: row.result ?? null,
  };
}

export function threadOf({ task, comments }: Shown): Thread {
  const plain = ({ author, body, created_at }: Comment): Comment => ({
    author: author ?? "",
    body: body ?? "",
    created_at,
  });
  return { task: taskOf(task), comments: comments.map(plain) };
}

export function fingerprintOf(tasks: Task | Task[]): string {
  return Bun.hash(JSON.stringify(tasks)).toString(36);
}

export function select(tasks: Task[], { statuses, source, containing = "", limit }: Filter): Task[] {
  const kept = tasks.filter(
    ({ status, tenant, body }) =>
      (statuses?.includes(status) ?? true) && (source === undefined || tenant === source) && body.includes(containing),
  );
  return limit === undefined || limit < 0 ? kept : kept.slice(Math.max(0, kept.length - limit));
}

export function holdsKey({ body }: Row, key: string): boolean {
  return Boolean(body?.includes("idempotency_key")) && parseRecord(body ?? "")?.idempotency_key === key;
}

/** Shows only the tasks that have changed since they were last shown. One that has been deleted meanwhile is left out. */
export async function withComments(tasks: Task[], kanban: Kanban, cache: CommentCache, now: number): Promise<Thread[]> {
  const entries = cache.entries();
  const threads = new Map<string, Thread>();
  const queue: string[] = [];
  for (const task of tasks) {
    const entry = entries.get(task.id);
    if (entry?.fingerprint === fingerprintOf(task))
      threads.set(task.id, { task, comments: JSON.parse(entry.comments) });
    else queue.push(task.id);
  }
  const ageOf = (id: string): number => Math.abs(now - (entries.get(id)?.read_at ?? 0));
  const stale = [...threads.keys()].filter((id) => ageOf(id) > RECHECK_AFTER_MS).sort((a, b) => ageOf(b) - ageOf(a));
  queue.push(...stale.slice(0, MAX_PROCESSES));

  const showAll = async (): Promise<void> => {
    for (let id = queue.pop(); id !== undefined; id = queue.pop()) {
      const shown = await kanban.show(id);
      threads.delete(id);
      if (!shown) continue;
      const thread = threadOf(shown);
      threads.set(id, thread);
      cache.keep(id, entries.get(id)?.revision ?? 0, fingerprintOf(thread.task), thread.comments);
    }
  };
  try {
    await Promise.all(Array.from({ length: MAX_PROCESSES }, showAll));
  } finally {
    // After one failure the others start no more.
    queue.length = 0;
  }
  return tasks.flatMap(({ id }) => threads.get(id) ?? []);
}
