import type { Context } from "../../core/context.ts";
import { type Database, inTransaction, withRebuildable } from "../../system/database.ts";
import type { Comment } from "../board/board.ts";

const SCHEMA = `CREATE TABLE cards (
  id TEXT PRIMARY KEY, revision INTEGER NOT NULL, fingerprint TEXT, read_at INTEGER, comments TEXT)`;

export interface CachedComments {
  id: string;
  /** Counts our own writes to the card. */
  revision: number;
  /** A digest of the task as it was when its comments were read. Null after a write. */
  fingerprint: string | null;
  read_at: number;
  /** As JSON. */
  comments: string;
}

/** Hermes lists tasks without their comments, and starts one process to show each. This keeps what was shown. */
export class CommentCache {
  private readonly ctx: Context;
  private readonly path: string;

  constructor(ctx: Context, path: string) {
    this.ctx = ctx;
    this.path = path;
  }

  entries(): Map<string, CachedComments> {
    const all = this.use((database) => database.query<CachedComments, []>("SELECT * FROM cards").all());
    return new Map(all.map((entry) => [entry.id, entry]));
  }

  /** Caches comments, unless the card was written to after `revision`, which the caller read before fetching them. */
  keep(id: string, revision: number, fingerprint: string, comments: Comment[]): void {
    // A masked copy would not be what Hermes holds. Our own comments were masked before they were sealed.
    const hasSecret = comments.some(
      ({ author, body }) => !author.startsWith("keryx:") && this.ctx.redact(body) !== body,
    );
    const [mark, json] = hasSecret ? [null, null] : [fingerprint, JSON.stringify(comments)];
    const sql = `INSERT INTO cards VALUES (?1, ?2, ?3, ?4, ?5)
      ON CONFLICT DO UPDATE SET fingerprint = ?3, read_at = ?4, comments = ?5 WHERE revision = ?2`;
    this.use((database) => database.query(sql).run(id, revision, mark, this.ctx.now(), json));
  }

  forget(id: string): void {
    const sql = `INSERT INTO cards (id, revision) VALUES (?, 1)
      ON CONFLICT DO UPDATE SET revision = revision + 1, fingerprint = NULL`;
    this.use((database) => inTransaction(database, () => database.query(sql).run(id)));
  }

  /** Grows with every write by any Perseus that shares the state folder. */
  revision(): number {
    return this.use((database) => Number(database.query("SELECT total(revision) FROM cards").values()[0]?.[0]));
  }

  private use<T>(work: (database: Database) => T): T {
    return withRebuildable({ path: this.path, schema: SCHEMA, version: "1" }, this.ctx, work);
  }
}
