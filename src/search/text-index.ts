import { type Database, type SqlValue, writeIfPossible } from "../system/database.ts";
import { ENCODER_VERSION } from "./encoder/layout.ts";
import { excerptOf, MATCH_END, MATCH_START } from "./excerpt.ts";
import { expressionFor, joined, type MatchKind } from "./expressions.ts";
import { languageOf } from "./languages.ts";
import { cosineOf, encode, type Vector } from "./meaning.ts";
import type { Query } from "./query.ts";
import { CLOSE, relevance } from "./relevance.ts";
import { codeTokens, withoutWordBreaks, withWordBreaks } from "./tokens.ts";
import { variantsOf, variantTokens } from "./variants.ts";
import { asVector, type VectorSource } from "./vector-store.ts";

/** Change the comment in it whenever tokens change, so that stored indexes are rebuilt. */
export const TEXT_INDEX_SCHEMA = `/* tokens 2, encoder ${ENCODER_VERSION} */
  CREATE TABLE documents (id INTEGER PRIMARY KEY, key TEXT NOT NULL UNIQUE);
  CREATE TABLE meanings (id INTEGER PRIMARY KEY, vector BLOB NOT NULL);
  CREATE TABLE languages (name TEXT PRIMARY KEY, texts INTEGER) WITHOUT ROWID;
  CREATE VIRTUAL TABLE texts USING fts5(title, keywords, body, code, tokenize = 'porter unicode61 remove_diacritics 2');
  INSERT INTO texts (texts, rank) VALUES ('hashsize', 16777216)`;

/** BM25 with the weights of title, keywords, body and code. Lower is better. */
const RANK = "bm25(texts, 3, 2, 1, 1)";
const BODY_COLUMN = 2;
/** How many of the best matches by words get credit for their words beside their meaning. */
const COMPARED_MATCHES = 50;
/** SQLite does not tell the most that a query could get. The best match is taken to get this share of it. */
const BEST_MATCH_SHARE = 0.4;
/** How many characters from the start of a body stand for its meaning. */
export const COMPARED_LENGTH = 600;
/** Texts that wait for a vector are read this many at a time. */
const BACKLOG_STEP = 500;
/** Among many English texts a few look foreign by chance, and each language makes every query slower. */
const STRAY_SHARE = 0.002;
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

export interface Hit {
  id: number;
  key: string;
  match: MatchKind;
  /** Higher is better. Comparable among hits of one kind of match. */
  bm25: number;
  /** Falls along the list: up to 1 for terms and meaning, up to 2 for exact tokens and up to 3 for the phrase. */
  score: number;
  /** With the query, for a hit by terms or meaning when both have a vector. */
  cosine?: number;
}

type Ranked = Pick<Hit, "id" | "key" | "bm25">;

/** An SQL condition, in which `documents.id` is the id that `add` gave. */
export interface Condition {
  sql: string;
  /** The same in a form that lists the ids from an index, for when the documents that pass may be few among many. */
  listed?: string;
  values: readonly SqlValue[];
}

export interface SearchOptions {
  limit: number;
  /** When some documents hold the whole phrase, give those alone. */
  phraseFirst?: boolean;
  where?: Condition;
  /** Without it, only words count, and the encoder is not loaded. */
  vectors?: VectorSource;
  /** From this cosine, meaning alone adds a hit. */
  close?: number;
}

const BONUS: Record<MatchKind, number> = { phrase: 2, exact: 1, terms: 0, meaning: 0, prefix: 0 };

function listedBy(where: Condition | undefined): string {
  return where?.listed ?? where?.sql ?? "1";
}

/** Left to itself, the collector lets the texts of a large backlog pile up. */
function collectGarbageAt(textsRead: number): void {
  if (textsRead > 0 && textsRead % (2 * BACKLOG_STEP) === 0) Bun.gc(true);
}

/** Documents in, ranked keys out. It lives in a database made with `TEXT_INDEX_SCHEMA`. */
export class TextIndex {
  private readonly database: Database;
  /** By document, for `saveMeanings`. */
  private readonly unsaved = new Map<number, { textHash: number; vector: Vector }>();

  constructor(database: Database) {
    this.database = database;
  }

  /** Gives the document's id. Add many in one transaction. */
  add({ key, title = "", keywords = "", body }: TextDocument): number {
    const id = Number(this.database.query("INSERT INTO documents (key) VALUES (?)").run(key).lastInsertRowid);
    const code = this.otherTokens(`${title}\n${keywords}\n${body}`);
    this.database
      .query("INSERT INTO texts (rowid, title, keywords, body, code) VALUES (?, ?, ?, ?, ?)")
      .run(id, withWordBreaks(title), withWordBreaks(keywords), withWordBreaks(body), code);
    return id;
  }

  /** What a text is found by besides its words. Its language is noted, so that queries ask for its stems. */
  otherTokens(text: string): string {
    const language = languageOf(text);
    if (language)
      this.database
        .query("INSERT INTO languages VALUES (?, 1) ON CONFLICT DO UPDATE SET texts = texts + 1")
        .run(language);
    return `${codeTokens(text)} ${variantTokens(text, language)}`;
  }

  idOf(key: string): number | undefined {
    return this.value("SELECT id FROM documents WHERE key = ?", key);
  }

  remove(id: number): void {
    this.database.query("DELETE FROM documents WHERE id = ?").run(id);
    this.database.query("DELETE FROM meanings WHERE id = ?").run(id);
    this.database.query("DELETE FROM texts WHERE rowid = ?").run(id);
  }

  /** Rewrites the index, so that no word of a removed document stays in it. */
  compact(): void {
    this.database.run("INSERT INTO texts (texts) VALUES ('optimize')");
  }

  /** Has as many documents encoded as the source allows, newest first. Gives the number that still wait. */
  catchUp(source: VectorSource, where?: Condition): number {
    const sql = `SELECT id FROM documents WHERE id NOT IN (SELECT id FROM meanings) AND (${listedBy(where)})`;
    const waiting = this.database.query(`${sql} ORDER BY id DESC`).values(...(where?.values ?? []));
    this.fetchMeanings(waiting.flat() as number[], source);
    return waiting.length - this.unsaved.size;
  }

  /** Keeps the vectors that searches fetched, to spare later ones the look-ups. Call it outside a transaction. */
  saveMeanings(): void {
    if (this.unsaved.size === 0) return;
    writeIfPossible(this.database, () => {
      let count = 0;
      for (const [id, { textHash, vector }] of this.unsaved) {
        collectGarbageAt(count++);
        // Another process may have given the id to a new document.
        if (Bun.hash.crc32(this.meaningText(id)) !== textHash) continue;
        this.database.query("INSERT OR IGNORE INTO meanings VALUES (?, ?)").run(id, vector);
      }
    });
    this.unsaved.clear();
  }

  /** All ranking is here. */
  search(typed: Query, options: SearchOptions): Hit[] {
    const inUse = `SELECT name FROM languages WHERE name = ? OR texts >= (SELECT max(id) FROM documents) * ${STRAY_SHARE}`;
    const languages = this.database
      .query(inUse)
      .values(languageOf(typed.text) ?? null)
      .flat() as string[];
    const query = { ...typed, terms: typed.terms.flatMap((term) => [term, ...variantsOf(term, languages)]) };
    const hits = new Map<number, Hit>();
    const matching = (kind: MatchKind, wanted: number): Hit[] => {
      const expression = expressionFor(kind, kind === "prefix" ? typed : query);
      if (expression === undefined) return [];
      const count = wanted + hits.size;
      const rows =
        (kind === "terms" && this.bestByRareTerms(query, count, options.where)) ||
        this.best(expression, count, options.where);
      const top = rows[0]?.bm25 || 1;
      return rows
        .filter(({ id }) => !hits.has(id))
        .map((row) => ({ ...row, match: kind, score: BONUS[kind] + row.bm25 / top }));
    };
    for (const kind of ["phrase", "exact"] as const) {
      for (const hit of matching(kind, options.limit)) hits.set(hit.id, hit);
      const isEnough = hits.size >= (kind === "phrase" && options.phraseFirst ? 1 : options.limit);
      if (isEnough) return [...hits.values()].slice(0, options.limit);
    }
    const byTerms = matching("terms", Math.max(options.limit, COMPARED_MATCHES));
    const found = byTerms.length + hits.size > 0 ? byTerms : matching("prefix", options.limit);
    return [...hits.values(), ...this.withMeaning(query, found, hits, options)].slice(0, options.limit);
  }

  /** The part of a hit's body that shows why it matched, as `excerptOf` marks it. */
  excerpt(query: Query, hit: Pick<Hit, "id" | "match">): string {
    // Not FTS5's `snippet`, whose cost grows with the square of the matches.
    const sql = `SELECT highlight(texts, ${BODY_COLUMN}, ?, ?) FROM texts WHERE texts MATCH ? AND rowid = ?`;
    const marked = this.value<string>(sql, MATCH_START, MATCH_END, expressionFor(hit.match, query) ?? '""', hit.id);
    return excerptOf(marked === undefined ? this.body(hit.id) : withoutWordBreaks(marked));
  }

  body(id: number): string {
    return withoutWordBreaks(this.value<string>("SELECT body FROM texts WHERE rowid = ?", id) ?? "");
  }

  /** Undefined while it waits to be encoded. */
  vector(id: number): Vector | undefined {
    return asVector(this.value("SELECT vector FROM meanings WHERE id = ?", id)) ?? this.unsaved.get(id)?.vector;
  }

  /** Orders the hits by terms, and adds the documents that are close in meaning alone. `better` are already listed. */
  private withMeaning(query: Query, found: Hit[], better: ReadonlyMap<number, Hit>, options: SearchOptions): Hit[] {
    if (!options.vectors) return found;
    const cosines = this.cosines(
      query.text,
      found.map(({ id }) => id),
      options.vectors,
      options.where,
    );
    const hits = found.map((hit) => {
      const cosine = cosines.get(hit.id);
      cosines.delete(hit.id);
      return { ...hit, cosine, score: relevance(BEST_MATCH_SHARE * hit.score, cosine) };
    });
    // What was quoted, or is plainly code, must be there as typed.
    if (query.required.length === 0 && !query.isCode) {
      for (const id of better.keys()) cosines.delete(id);
      // Sorting bare numbers is far quicker, so they tell which few are worth sorting with their ids.
      const lastListed = Float64Array.from(cosines.values()).sort().at(-options.limit) ?? -1;
      const least = Math.max(options.close ?? CLOSE, lastListed);
      const close = [...cosines].filter(([, cosine]) => cosine >= least);
      for (const [id, cosine] of close.sort((a, b) => b[1] - a[1]).slice(0, options.limit)) {
        const key = this.value<string>("SELECT key FROM documents WHERE id = ?", id) ?? "";
        hits.push({ id, key, match: "meaning", bm25: 0, cosine, score: relevance(0, cosine) });
      }
    }
    return hits.sort((a, b) => b.score - a.score);
  }

  /** By document. Of those that wait for a vector, the `first` are encoded first. */
  cosines(text: string, first: readonly number[], source: VectorSource, where?: Condition): Map<number, number> {
    const sql = `SELECT id, vector FROM documents LEFT JOIN meanings USING (id) WHERE ${listedBy(where)} ORDER BY id DESC`;
    const rows = this.database.query(sql).values(...(where?.values ?? [])) as [number, Uint8Array | null][];
    const cosines = new Map<number, number>();
    if (rows.length === 0 || encode(text).length === 0) return cosines;
    const waiting = new Set(rows.filter(([, blob]) => blob === null).map(([id]) => id));
    const urgent = first.filter((id) => waiting.delete(id));
    this.fetchMeanings([...urgent, ...waiting], source);
    const wanted = encode(text);
    for (const [id, blob] of rows) {
      const cosine = cosineOf(wanted, asVector(blob) ?? this.unsaved.get(id)?.vector);
      if (cosine !== undefined) cosines.set(id, cosine);
    }
    return cosines;
  }

  private fetchMeanings(ids: readonly number[], source: VectorSource): void {
    for (let start = 0; start < ids.length; start += BACKLOG_STEP) {
      collectGarbageAt(start);
      const texts = ids.slice(start, start + BACKLOG_STEP).map((id) => this.meaningText(id));
      const vectors = source(texts);
      for (const [at, vector] of vectors.entries()) {
        const textHash = Bun.hash.crc32(texts[at] as string);
        if (vector) this.unsaved.set(ids[start + at] as number, { textHash, vector });
      }
      if (vectors.includes(undefined)) return;
    }
  }

  /** A title that is only the start of the body is not said twice. */
  private meaningText(id: number): string {
    const sql = `SELECT title, keywords, substr(body, 1, ${COMPARED_LENGTH}) FROM texts WHERE rowid = ?`;
    const [title = "", keywords = "", body = ""] = (this.database.query(sql).values(id)[0] ?? []) as string[];
    const head = [title, keywords].filter((part) => !body.includes(part.trim().replace(/…$/, "")));
    return withoutWordBreaks([...head, body].join("\n"));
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
    if (!where && (this.value<number>("SELECT max(id) FROM documents") ?? 0) >= MANY_DOCUMENTS) {
      // Looking up every match's key would cost more than ranking, so here the newest of equals make the list.
      const first = `SELECT rowid AS id, -${RANK} AS bm25 FROM texts WHERE texts MATCH ? ORDER BY 2 DESC, 1 DESC LIMIT ?`;
      const sql = `SELECT id, key, bm25 FROM (${first}) CROSS JOIN documents USING (id) ORDER BY bm25 DESC, key`;
      return this.database.query<Ranked, SqlValue[]>(sql).all(expression, limit);
    }
    return this.database
      .query<Ranked, SqlValue[]>(
        `SELECT documents.id, key, -${RANK} AS bm25 FROM texts CROSS JOIN documents ON documents.id = texts.rowid
         WHERE texts MATCH ? AND (${where?.sql ?? "1"}) ORDER BY 3 DESC, key LIMIT ?`,
      )
      .all(expression, ...(where?.values ?? []), limit);
  }
}
