import { type Database, openInMemory, type SqlValue, writeIfPossible } from "../system/database.ts";
import { excerptOf, MATCH_END, MATCH_START } from "./excerpt.ts";
import { dot, meaningOf } from "./meaning.ts";
import { parseQuery, type Query } from "./query.ts";
import { blend } from "./ranker.ts";
import { codeTokens, withoutWordBreaks, withWordBreaks } from "./tokens.ts";
import { VECTORS_VERSION } from "./vectors-format.ts";

/** Change the comment in it whenever tokens change, so that stored indexes are rebuilt. */
export const TEXT_INDEX_SCHEMA = `/* tokens 1, vectors ${VECTORS_VERSION} */
  CREATE TABLE documents (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE);
  CREATE TABLE meanings (id INTEGER PRIMARY KEY, vector BLOB NOT NULL);
  CREATE VIRTUAL TABLE texts USING fts5(title, keywords, body, code, tokenize = 'porter unicode61 remove_diacritics 2');
  INSERT INTO texts (texts, rank) VALUES ('hashsize', 16777216)`;

/** BM25 with the weights of title, keywords, body and code. Lower is better. */
const RANK = "bm25(texts, 3, 2, 1, 1)";
const BODY_COLUMN = 2;
const MIN_PREFIX_LENGTH = 4;
/** How many of the best matches by words are compared by meaning. */
export const COMPARED_MATCHES = 20;
/** How many characters from the start of a body stand for its meaning. */
const COMPARED_LENGTH = 500;
const MEANING_SHARE = 0.6;
/** A meaning takes longer to work out than the rest of a document to index, so a larger batch is passed over. */
export const MAX_MEANINGS_AT_ONCE = 2000;
const MEANINGS_PER_COLLECTION = 100;
/** Below this many documents, ranking them all costs less than finding out which words are common. */
export const MANY_DOCUMENTS = 2000;

export interface TextDocument {
  /** Unique. It also orders equal scores. */
  key: string;
  title?: string;
  /** A summary, tags and the like. */
  keywords?: string;
  body: string;
}

/** Best first: the whole query in order, all of its code tokens, some of its terms, the start of a word. */
export type MatchKind = "phrase" | "exact" | "terms" | "prefix";

export interface Hit {
  id: number;
  key: string;
  match: MatchKind;
  /** Higher is better. Comparable among hits of one kind of match. */
  bm25: number;
  /** Falls along the list: up to 1 for terms, up to 2 for exact tokens and up to 3 for the phrase. */
  score: number;
}

type Ranked = Pick<Hit, "id" | "key" | "bm25">;

/** An SQL condition, in which `documents.id` is the id that `add` gave. */
export interface Condition {
  sql: string;
  values: readonly SqlValue[];
}

export interface SearchOptions {
  limit: number;
  /** When some documents hold the whole phrase, give those alone. */
  phraseFirst?: boolean;
  where?: Condition;
}

const BONUS: Record<MatchKind, number> = { phrase: 2, exact: 1, terms: 0, prefix: 0 };

// A query's phrases hold no punctuation, so quoting them leaves FTS5 no syntax to trip on.
function joined(phrases: readonly string[], operator: "AND" | "OR", suffix: string = ""): string {
  return `(${phrases.map((phrase) => `"${phrase}"${suffix}`).join(` ${operator} `)})`;
}

/** The FTS5 expression for one kind of match, or undefined when the query has no such thing. */
function expressionFor(kind: MatchKind, { phrase, required, exact, symbols, terms }: Query): string | undefined {
  if (terms.length === 0) return undefined;
  if (kind === "prefix") {
    const starts = terms.filter((term) => term.length >= MIN_PREFIX_LENGTH);
    return required.length === 0 && starts.length > 0 ? joined(starts, "OR", "*") : undefined;
  }
  const demanded = { phrase: [phrase, ...symbols].filter(Boolean), exact, terms: [] }[kind];
  if (kind !== "terms" && demanded.length === 0) return undefined;
  const all = [...demanded, ...required];
  if (all.length === 0) return joined(terms, "OR");
  return terms.length === 1 && all.length === 1 && all[0]?.toLowerCase() === terms[0]
    ? joined(all, "AND")
    : `${joined(all, "AND")} AND ${joined(terms, "OR")}`;
}

/** Documents in, ranked keys out. It lives in a database made with `TEXT_INDEX_SCHEMA`. */
export class TextIndex {
  private readonly database: Database;

  constructor(database: Database) {
    this.database = database;
  }

  /** Gives the document's id. Add many in one transaction. */
  add({ key, title = "", keywords = "", body }: TextDocument): number {
    const id = Number(this.database.query("INSERT INTO documents (key) VALUES (?)").run(key).lastInsertRowid);
    const code = codeTokens(`${title}\n${keywords}\n${body}`);
    this.database
      .query("INSERT INTO texts (rowid, title, keywords, body, code) VALUES (?, ?, ?, ?, ?)")
      .run(id, withWordBreaks(title), withWordBreaks(keywords), withWordBreaks(body), code);
    return id;
  }

  idOf(key: string): number | undefined {
    return this.value("SELECT id FROM documents WHERE key = ?", key);
  }

  remove(id: number): void {
    this.database.query("DELETE FROM documents WHERE id = ?").run(id);
    this.database.query("DELETE FROM meanings WHERE id = ?").run(id);
    this.database.query("DELETE FROM texts WHERE rowid = ?").run(id);
  }

  /** Spares later searches the working out of what was added since the last call. It changes no result. */
  storeMeanings(): void {
    if (this.awaitingMeaning().length === 0) return;
    writeIfPossible(this.database, () => {
      for (const [done, id] of this.awaitingMeaning().reverse().entries()) {
        this.database.query("INSERT INTO meanings VALUES (?, ?)").run(id, this.meaning(id));
        // Left to itself, the collector lets 20 MB of garbage pile up.
        if (done % MEANINGS_PER_COLLECTION === MEANINGS_PER_COLLECTION - 1) Bun.gc(true);
      }
    });
  }

  /** All ranking is here. */
  search(query: Query, options: SearchOptions): Hit[] {
    const hits = new Map<number, Hit>();
    const tried = new Set<string>();
    for (const kind of ["phrase", "exact", "terms", "prefix"] as const) {
      if (hits.size >= options.limit || (kind === "prefix" && hits.size > 0)) break;
      const expression = expressionFor(kind, query);
      if (expression === undefined || tried.has(expression)) continue;
      tried.add(expression);
      const wanted = Math.max(options.limit, kind === "terms" ? COMPARED_MATCHES : 0);
      const count = wanted + hits.size;
      const rows =
        (kind === "terms" && this.bestByRareTerms(query, count, options.where)) ||
        this.best(expression, count, options.where);
      const top = rows[0]?.bm25 || 1;
      const found: Hit[] = rows
        .filter(({ id }) => !hits.has(id))
        .map((row) => ({ ...row, match: kind, score: BONUS[kind] + row.bm25 / top }));
      const ordered = kind === "terms" ? this.withMeaning(query, found) : found;
      for (const hit of ordered) hits.set(hit.id, hit);
      if (kind === "phrase" && options.phraseFirst && hits.size > 0) break;
    }
    return [...hits.values()].slice(0, options.limit);
  }

  /** The part of a hit's body that shows why it matched, as `excerptOf` marks it. */
  excerpt(query: Query, hit: Pick<Hit, "id" | "match">): string {
    // Not FTS5's `snippet`, whose cost grows with the square of the matches.
    const sql = `SELECT highlight(texts, ${BODY_COLUMN}, ?, ?) FROM texts WHERE texts MATCH ? AND rowid = ?`;
    const marked = this.value<string>(sql, MATCH_START, MATCH_END, expressionFor(hit.match, query) ?? '""', hit.id);
    return excerptOf(withoutWordBreaks(marked ?? ""));
  }

  body(id: number): string {
    return withoutWordBreaks(this.value<string>("SELECT body FROM texts WHERE rowid = ?", id) ?? "");
  }

  /** Meaning adds no match. Those past `COMPARED_MATCHES` get nothing for it, so they stay behind the others. */
  private withMeaning({ phrase }: Query, hits: Hit[]): Hit[] {
    const vector = hits.length > 1 && meaningOf(phrase);
    if (!vector || dot(vector, vector) === 0) return hits;
    for (const [place, hit] of hits.entries()) {
      hit.score = blend(hit.score, place < COMPARED_MATCHES ? dot(vector, this.meaning(hit.id)) : 0, MEANING_SHARE);
    }
    return hits.sort((a, b) => b.score - a.score);
  }

  private meaning(id: number): Float32Array {
    const stored = this.value("SELECT vector FROM meanings WHERE id = ?", id);
    if (stored instanceof Uint8Array) return new Float32Array(stored.buffer);
    const sql = `SELECT title || ' ' || keywords || ' ' || substr(body, 1, ${COMPARED_LENGTH}) FROM texts WHERE rowid = ?`;
    return meaningOf(this.value<string>(sql, id) ?? "");
  }

  /** The documents after the last that has a stored meaning, newest first. Of too many, only the newest. */
  private awaitingMeaning(): number[] {
    const sql =
      "SELECT id FROM documents WHERE id > (SELECT coalesce(max(id), 0) FROM meanings) ORDER BY id DESC LIMIT ?";
    const ids = this.database
      .query(sql)
      .values(MAX_MEANINGS_AT_ONCE + 1)
      .flat() as number[];
    return ids.length > MAX_MEANINGS_AT_ONCE ? ids.slice(0, 1) : ids;
  }

  /** The first column of the first row. */
  private value<T>(sql: string, ...values: SqlValue[]): T | undefined {
    return this.database.query(sql).values(...values)[0]?.[0] as T | undefined;
  }

  /**
   * BM25 gives next to no weight to a term that half the documents hold, yet scores each of them. Undefined unless
   * there is such a term and the others fill the list without it.
   */
  private bestByRareTerms({ terms, required }: Query, limit: number, where?: Condition): Ranked[] | undefined {
    const count = (from: string, ...values: SqlValue[]): number =>
      this.value<number>(`SELECT count(*) FROM ${from}`, ...values) ?? 0;
    const total = terms.length > 1 && required.length === 0 ? count("documents") : 0;
    if (total < MANY_DOCUMENTS) return undefined;
    const half = Math.ceil(total / 2);
    const holders = "(SELECT 1 FROM texts WHERE texts MATCH ? LIMIT ?)";
    const rare = terms.filter((term) => count(holders, joined([term], "OR"), half) < half);
    if (rare.length === 0 || rare.length === terms.length) return undefined;
    const rows = this.best(joined(rare, "OR"), limit, where);
    return rows.length === limit ? rows : undefined;
  }

  private best(expression: string, limit: number, where?: Condition): Ranked[] {
    return this.database
      .query<Ranked, SqlValue[]>(
        `SELECT documents.id, key, -${RANK} AS bm25 FROM texts CROSS JOIN documents ON documents.id = texts.rowid
         WHERE texts MATCH ? AND (${where?.sql ?? "1"}) ORDER BY 3 DESC, key LIMIT ?`,
      )
      .all(expression, ...(where?.values ?? []), limit);
  }
}

/** For items with no stored index: those that hold every term, or else any. Equal scores keep their order. */
export function searchItems<T>(items: readonly T[], textOf: (item: T) => string, text: string): T[] {
  using database = openInMemory();
  database.run(TEXT_INDEX_SCHEMA);
  // One statement for all the items takes half the time of an `add` for each.
  const rows = items.map(textOf).map((body) => [withWordBreaks(body), codeTokens(body)]);
  const select = "SELECT key, '', '', value ->> 0, value ->> 1 FROM json_each(?)";
  database.run(`INSERT INTO texts (rowid, title, keywords, body, code) ${select}`, [JSON.stringify(rows)]);
  database.run("INSERT INTO documents SELECT rowid, format('%9d', rowid) FROM texts");
  const index = new TextIndex(database);
  const [query, options] = [parseQuery(text), { limit: items.length }];
  const whole = index.search({ ...query, required: query.terms }, options);
  return (whole.length > 0 ? whole : index.search(query, options)).map(({ id }) => items[id] as T);
}
