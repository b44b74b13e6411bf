import { join, relative } from "node:path";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import type { Passage, Thread } from "../../core/recall-source.ts";
import { redactionSettings } from "../../core/secrets.ts";
import { VERSION } from "../../core/version.ts";
import { TEXT_INDEX_SCHEMA, TextIndex } from "../../search/text-index.ts";
import { type Database, type SqlValue, withRebuildable } from "../../system/database.ts";
import { sha256 } from "../../text/scalars.ts";

/** The rest of a longer text, such as a pasted log, is not searched. */
const MAX_PASSAGE_LENGTH = 100_000;

const SCHEMA = `${TEXT_INDEX_SCHEMA};
  CREATE TABLE looks (json TEXT);
  CREATE TABLE threads (
    thread INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, kind TEXT, signature TEXT, id TEXT, assistant TEXT, folder TEXT,
    original TEXT);
  CREATE INDEX kinds ON threads (kind);
  CREATE TABLE passages (
    document INTEGER PRIMARY KEY, thread INTEGER, place INTEGER, role TEXT, own_id TEXT, time REAL, length INTEGER, asks INTEGER);
  CREATE INDEX places ON passages (thread, place)`;

export type Kind = "note" | "checkpoint" | "narrative" | "conversation" | "archive";

/** A passage as it is stored, with what its thread says of it. */
export interface StoredPassage {
  document: number;
  thread: number;
  name: string;
  kind: Kind;
  id: string;
  assistant: string | null;
  folder: string | null;
  place: number | null;
  role: NonNullable<Passage["role"]> | null;
  time: number;
  length: number;
  /** 1 when it holds a question. */
  asks: number;
}

/** The masked text of all that can be recalled. Call what writes inside a transaction. */
export class RecallIndex {
  readonly texts: TextIndex;

  constructor(
    readonly database: Database,
    private readonly ctx: Context,
  ) {
    this.texts = new TextIndex(database);
  }

  rows<Row extends unknown[]>(sql: string, ...values: SqlValue[]): Row[] {
    return this.database.query(sql).values(...values) as Row[];
  }

  passages(condition: string, ...values: SqlValue[]): StoredPassage[] {
    const columns =
      "document, thread, name, kind, ifnull(own_id, id) AS id, assistant, folder, place, role, time, length, asks";
    const sql = `SELECT ${columns} FROM passages CROSS JOIN threads USING (thread) WHERE ${condition}`;
    return this.database.query<StoredPassage, SqlValue[]>(sql).all(...values);
  }

  /** By name. */
  signatures(kind: Kind): Map<string, string> {
    return new Map(this.rows<[string, string]>("SELECT name, signature FROM threads WHERE kind = ?", kind));
  }

  /** Passages that are stored already stay, so a conversation that has grown costs only its new messages. */
  put(name: string, kind: Kind, signature: string, thread: Thread | undefined): void {
    const { id = "", assistant = null, folder = null, original = null } = thread ?? {};
    const upsert = `INSERT OR REPLACE INTO threads
      VALUES ((SELECT thread FROM threads WHERE name = ?1), ?1, ?2, ?3, ?4, ?5, ?6, ?7)`;
    const row = Number(
      this.database.query(upsert).run(name, kind, signature, id, assistant, folder, original).lastInsertRowid,
    );
    const stored = "SELECT key, document FROM passages CROSS JOIN documents ON id = document WHERE thread = ?";
    const outdated = new Map(this.rows<[string, number]>(stored, row));
    const seen = new Set<string>();
    for (const passage of thread?.passages() ?? []) {
      const { role, place, id, time, title, keywords, text } = passage;
      const key = `${row} ${Bun.hash([role, place, id, time, title, keywords, text].join("\0")).toString(36)}`;
      if (!seen.has(key) && !outdated.delete(key)) this.add(key, row, passage, thread?.folder);
      seen.add(key);
    }
    for (const document of outdated.values()) this.remove(document);
  }

  drop(name: string): void {
    for (const { document } of this.passages("thread = (SELECT thread FROM threads WHERE name = ?)", name))
      this.remove(document);
    this.database.query("DELETE FROM threads WHERE name = ?").run(name);
  }

  private add(key: string, thread: number, passage: Passage, folder: string | undefined): void {
    const { role = null, place = null, id = null, time, title = "", keywords = "" } = passage;
    const mask = this.ctx.redactorFor(folder);
    // Masked before it is cut, or half of a secret could stay.
    const body = mask(passage.text).slice(0, MAX_PASSAGE_LENGTH).toWellFormed();
    const document = this.texts.add({ key, title: title && mask(title), keywords: keywords && mask(keywords), body });
    this.database
      .query("INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?)")
      .run(document, thread, place, role, id, time, body.length, Number(/[?？](?:\s|$)/.test(body)));
  }

  private remove(document: number): void {
    this.texts.remove(document);
    this.database.query("DELETE FROM passages WHERE document = ?").run(document);
  }
}

/** The same in each worktree of a repository, for the same folder within it. */
function nameOf({ identity, workspace }: Context): string {
  const inside = identity.repository ? relative(identity.repository.workTree, workspace) : "";
  return sha256(`${identity.family().keys[0]} ${inside}`).slice(0, 16);
}

interface IndexChoice {
  everywhere: boolean;
  fromScratch?: boolean;
}

/** Each repository has its own, which its worktrees share, and `--all` has another. `work` may run twice. */
export function withRecallIndex<T>(
  { everywhere, fromScratch }: IndexChoice,
  ctx: Context,
  work: (index: RecallIndex) => T,
): T {
  const name = everywhere ? "all" : nameOf(ctx);
  const path = join(ctx.setting(CORE.cacheDir), "recall", `${name}.db`);
  const version = JSON.stringify([VERSION, redactionSettings(ctx)]);
  return withRebuildable({ path, schema: SCHEMA, version, fromScratch }, ctx, (database) => {
    database.run("PRAGMA secure_delete = ON");
    const index = new RecallIndex(database, ctx);
    const result = work(index);
    index.texts.saveMeanings();
    return result;
  });
}
