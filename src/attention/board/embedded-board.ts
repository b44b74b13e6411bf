import { type Database, inTransaction, type SqlValue } from "../../system/database.ts";
import { Failure } from "../../system/failure.ts";
import { randomHex } from "../../text/scalars.ts";
import type { Board, CardDraft, Comment, Counts, Filter, Move, NewComment, Status, Task, Thread } from "./board.ts";
import { mayBeDecision } from "./board.ts";
import { boardFailure, openBoardFile } from "./board-file.ts";

const COLUMNS = "id, title, body, status, tenant, created_by, created_at, started_at, completed_at, result";

/** The end of a query that picks cards, and its values. */
type Selection = [clauses: string, ...values: SqlValue[]];

function selectionFor({ statuses, source, containing, limit = -1 }: Filter): Selection {
  const tests = [
    statuses ? `status IN (${statuses.map(() => "?").join()})` : "1",
    source === undefined ? "1" : "tenant = ?",
    containing === undefined ? "1" : "instr(body, ?) > 0",
  ];
  // Left to itself, SQLite would read every card to find those of one source.
  const index = source === undefined ? "" : "INDEXED BY cards_by_status";
  return [
    `${index} WHERE ${tests.join(" AND ")} ORDER BY seq DESC LIMIT ?`,
    ...(statuses ?? []),
    ...[source, containing].filter((value) => value !== undefined),
    limit,
  ];
}

/** The board in the state folder. Each call is one transaction. */
export class EmbeddedBoard implements Board {
  readonly kind = "embedded";
  readonly limits = { cardBytes: 32_768, noteBytes: 8000 };
  private readonly path: string;
  private readonly database: Database;
  private readonly seconds: () => number;

  constructor(path: string, now: () => number) {
    this.path = path;
    this.database = openBoardFile(path);
    this.seconds = () => Math.floor(now() / 1000);
  }

  async create(draft: CardDraft): Promise<{ task: Task; created: boolean }> {
    return this.writing(() => {
      const [held] = this.tasks(["WHERE key = ?", draft.key]);
      if (held) return { task: held, created: false };
      let id: string;
      do id = `t_${randomHex(4)}`;
      while (this.statusOf(id));
      const { key, status, source, collector, title, body } = draft;
      const sql = `INSERT INTO cards (id, key, status, tenant, created_by, class, created_at, title, body)
        VALUES (?,?,?,?,?,?,?,?,?)`;
      this.database.query(sql).run(id, key, status, source, collector, draft.class, this.seconds(), title, body);
      this.record(id, draft.comments(id));
      return { task: this.tasks(["WHERE id = ?", id])[0] as Task, created: true };
    });
  }

  async get(id: string): Promise<Thread | undefined> {
    return this.withComments(["WHERE id = ?", id])[0];
  }

  async list(filter: Filter = {}): Promise<Task[]> {
    return this.reading(() => this.tasks(selectionFor(filter)));
  }

  async threads(filter: Filter = {}): Promise<Thread[]> {
    return this.withComments(selectionFor(filter));
  }

  async counts(source?: string): Promise<Counts> {
    const sql = "SELECT status, count(*) FROM cards WHERE ?1 IS NULL OR tenant = ?1 GROUP BY status";
    return this.reading(() => Object.fromEntries(this.database.query(sql).values(source ?? null)));
  }

  async comment(id: string, comments: readonly NewComment[]): Promise<void> {
    this.writing(() => {
      if (!this.statusOf(id)) throw new Failure(`there is no card ${id}`);
      this.record(id, comments);
    });
  }

  async move(id: string, { from, to, comments = [], result }: Omit<Move, "to"> & { to?: Status }): Promise<boolean> {
    return this.writing(() => {
      const status = this.statusOf(id);
      if (!status || !from.includes(status)) return false;
      this.database
        .query(`UPDATE cards SET status = ?2, result = coalesce(?3, result),
             started_at = iif(?2 = 'running', ?4, started_at),
             completed_at = CASE ?2 WHEN 'done' THEN ?4 WHEN 'blocked' THEN NULL ELSE completed_at END
           WHERE id = ?1 AND status != ?2`)
        .run(id, to ?? status, result ?? null, this.seconds());
      this.record(id, comments);
      return true;
    });
  }

  async claim(id: string, comments: readonly NewComment[]): Promise<boolean> {
    return this.move(id, { from: ["ready"], to: "running", comments });
  }

  async history(collector: string, recent?: { class: string; limit: number }): Promise<Thread[]> {
    const decided = "WHERE decided IS NOT NULL AND created_by = ?";
    return this.withComments(
      recent
        ? [`${decided} AND class = ? ORDER BY decided DESC LIMIT ?`, collector, recent.class, recent.limit]
        : [decided, collector],
    );
  }

  async signature(): Promise<string> {
    return this.reading(() => String(this.database.query("SELECT number FROM revision").values()[0]?.[0]));
  }

  async versions(statuses?: readonly Status[]): Promise<[id: string, version: string][]> {
    const [clauses, ...values] = selectionFor({ statuses });
    const sql = `SELECT id, status || (SELECT count(*) FROM comments WHERE card = cards.id) FROM cards ${clauses}`;
    return this.reading(() => this.database.query(sql).values(...values) as [string, string][]).reverse();
  }

  async lastDecisions(): Promise<Map<string, number>> {
    const sql = "SELECT created_by, max(decided) FROM cards WHERE decided IS NOT NULL GROUP BY created_by";
    return this.reading(() => new Map(this.database.query(sql).values() as [string, number][]));
  }

  async archiveOrder(): Promise<string[]> {
    // Only a regret, its note and `keryx:cleared` are written after the comment that archives a card.
    const sql = `SELECT id, (
        SELECT seq FROM comments WHERE card = cards.id
          AND substr(body, 12, 12) NOT IN ('keryx.regret', 'keryx.correc', 'keryx:cleare')
        ORDER BY seq DESC LIMIT 1)
      FROM cards WHERE status = 'archived' ORDER BY seq DESC`;
    const rows = this.reading(() => this.database.query(sql).values() as [id: string, comment: number | null][]);
    return rows.sort((a, b) => (b[1] ?? 0) - (a[1] ?? 0)).map(([id]) => id);
  }

  close(): void {
    this.database.close();
  }

  private record(id: string, comments: readonly NewComment[]): void {
    for (const { author, body } of comments) {
      const { lastInsertRowid } = this.database
        .query("INSERT INTO comments (card, author, body, created_at) VALUES (?,?,?,?)")
        .run(id, author, body, this.seconds());
      if (mayBeDecision(body))
        this.database.query("UPDATE cards SET decided = ? WHERE id = ?").run(lastInsertRowid, id);
    }
    this.database.run("UPDATE revision SET number = number + 1");
  }

  private statusOf(id: string): Status | undefined {
    return this.database.query<Pick<Task, "status">, [string]>("SELECT status FROM cards WHERE id = ?").get(id)?.status;
  }

  private tasks([clauses, ...values]: Selection): Task[] {
    const sql = `SELECT ${COLUMNS} FROM cards WHERE seq IN (SELECT seq FROM cards ${clauses}) ORDER BY seq`;
    return this.database.query<Task, SqlValue[]>(sql).all(...values);
  }

  private withComments(selection: Selection): Thread[] {
    const comments = "SELECT author, body, created_at FROM comments WHERE card = ? ORDER BY seq";
    return this.reading(() =>
      this.tasks(selection).map((task) => ({
        task,
        comments: this.database.query<Comment, [string]>(comments).all(task.id),
      })),
    );
  }

  private reading<T>(work: () => T): T {
    try {
      return this.database.transaction(work)();
    } catch (error) {
      throw boardFailure(this.path, error);
    }
  }

  private writing<T>(work: () => T): T {
    try {
      return inTransaction(this.database, work);
    } catch (error) {
      throw boardFailure(this.path, error);
    }
  }
}
