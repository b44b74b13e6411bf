// Orders passages by their own relevance and that of what was said around them. spec/search.md gives the data.
import type { Context } from "../../core/context.ts";
import type { MatchKind } from "../../search/expressions.ts";
import type { Query } from "../../search/query.ts";
import { CLOSE, relevance } from "../../search/relevance.ts";
import { COMPARED_LENGTH, type Hit } from "../../search/text-index.ts";
import { storedVectors } from "../../search/vector-store.ts";
import { formatDay } from "../../text/time.ts";
import { periodOf } from "./period.ts";
import type { RecallIndex, StoredPassage } from "./recall-index.ts";

/** How many of the best by words, and by meaning, are weighed with their neighbours. */
const WEIGHED = 100;
/** The best match by words is taken to get this share of the most that the query could get. */
const BEST_MATCH_SHARE = 0.8;
/** Any two English sentences are about this close. */
const CHANCE_COSINE = 0.15;
/** What a message gets of the relevance of the question before it, of another neighbour, and of its conversation's best. */
const SHARES = { question: 0.65, neighbour: 0.3, thread: 0.6 };
/** A note has no neighbours, and someone chose to keep it. It counts as a message whose neighbours are half as relevant. */
const RECORD_WEIGHT = 1 + SHARES.neighbour + SHARES.thread;
/** "Yes, do that" says little. A message reaches its full weight at this many characters. */
const FULL_LENGTH = 300;
const SHORTNESS_POWER = 0.15;
const PERIOD_WEIGHT = 1.5;
const MATCH_BONUS: Partial<Record<MatchKind, number>> = { phrase: 3, exact: 1 };
/** Up to this many characters in all, every passage is encoded within a few calls. */
const SMALL_BACKLOG = 150_000;
/** Only so many of the newest passages are found by meaning alone. */
const MAX_COMPARED = 10_000;

/** Lists the documents whose meaning counts. */
export const COMPARED = `SELECT document FROM passages WHERE ifnull(role, '') NOT IN ('command', 'title')
  ORDER BY document DESC LIMIT ${MAX_COMPARED}`;

export interface RankedPassage extends StoredPassage {
  score: number;
  match: MatchKind;
}

function isMessage({ role }: StoredPassage): boolean {
  return role === "user" || role === "assistant";
}

/** By document. `first` are encoded first. A large backlog is left to `vault reindex`, so that no search waits for it. */
function cosinesFor(query: Query, first: number[], index: RecallIndex, ctx: Context): Map<number, number> {
  const sizes = `SELECT sum(min(length, ${COMPARED_LENGTH})) FROM passages
    WHERE document IN (${COMPARED}) AND document NOT IN (SELECT id FROM meanings)`;
  const isSmall = (index.rows<[number | null]>(sizes)[0]?.[0] ?? 0) <= SMALL_BACKLOG;
  const notes = "SELECT document FROM passages WHERE thread = (SELECT thread FROM threads WHERE name = 'note')";
  const others = isSmall ? COMPARED : `SELECT id FROM meanings ORDER BY id DESC LIMIT ${MAX_COMPARED}`;
  const where = { sql: `documents.id IN (${notes} UNION SELECT * FROM (${others}))`, values: [] };
  return index.texts.cosines(query.text, first, storedVectors(ctx, isSmall ? "call" : "write"), where);
}

/** The passages, and the messages before and after each, by document. */
function withNeighbours(documents: Iterable<number>, index: RecallIndex): Map<number, StoredPassage> {
  const near = `SELECT near.document FROM passages AS one CROSS JOIN passages AS near
    ON near.thread = one.thread AND near.place IN (one.place - 1, one.place + 1)
    WHERE one.document IN (SELECT value FROM json_each(?1)) AND one.role != 'command' AND near.role != 'command'`;
  const found = index.passages(
    `document IN (SELECT value FROM json_each(?1) UNION ${near}) AND role IS NOT 'title'`,
    JSON.stringify([...documents]),
  );
  return new Map(found.map((passage) => [passage.document, passage]));
}

function scored(
  passages: readonly StoredPassage[],
  hits: ReadonlyMap<number, Hit>,
  cosines: ReadonlyMap<number, number>,
  isInPeriod: (time: number) => boolean,
): RankedPassage[] {
  const top = hits.values().reduce((most, { bm25 }) => Math.max(most, bm25), 0) || 1;
  const own = ({ document }: StoredPassage): number =>
    relevance((BEST_MATCH_SHARE * (hits.get(document)?.bm25 ?? 0)) / top, (cosines.get(document) ?? 0) - CHANCE_COSINE);
  const messages = new Map(passages.filter(isMessage).map((one) => [`${one.thread} ${one.place}`, one]));
  const best = new Map<number, number>();
  for (const one of passages) best.set(one.thread, Math.max(best.get(one.thread) ?? 0, own(one)));
  const inContext = (passage: StoredPassage): number => {
    const { thread, place, length } = passage;
    if (place === null) return own(passage) * RECORD_WEIGHT;
    const [before, after] = isMessage(passage) ? [-1, 1].map((step) => messages.get(`${thread} ${place + step}`)) : [];
    const beside =
      (before ? own(before) * (before.asks ? SHARES.question : SHARES.neighbour) : 0) +
      (after ? own(after) * SHARES.neighbour : 0);
    const fullness = Math.min(1, length / FULL_LENGTH) ** SHORTNESS_POWER;
    return (own(passage) + beside + SHARES.thread * (best.get(thread) ?? 0)) * fullness;
  };
  return passages.map((passage) => {
    const match = hits.get(passage.document)?.match ?? "meaning";
    const score = inContext(passage) * (isInPeriod(passage.time) ? PERIOD_WEIGHT : 1) + (MATCH_BONUS[match] ?? 0);
    return { ...passage, match, score };
  });
}

/** Best first, and of equals the newest. */
export function rankPassages(query: Query, limit: number, index: RecallIndex, ctx: Context): RankedPassage[] {
  const hits = new Map(index.texts.search(query, { limit: Math.max(limit, WEIGHED) }).map((hit) => [hit.id, hit]));
  const period = periodOf(query.text);
  const isInPeriod = (time: number): boolean => period?.test(formatDay(time, ctx.zone)) ?? false;
  const ranked = (documents: Iterable<number>, cosines: ReadonlyMap<number, number>): RankedPassage[] =>
    scored([...withNeighbours(documents, index).values()], hits, cosines, isInPeriod).sort(
      (a, b) => b.score - a.score || b.time - a.time,
    );
  const byWords = ranked(hits.keys(), new Map());
  // What was quoted, or is plainly code, must be there as typed.
  if (query.required.length > 0 || query.isCode) {
    const isSoughtAlone = query.isCode || query.required.includes(query.phrase.toLowerCase());
    return byWords.filter(({ document }) => !isSoughtAlone || hits.has(document)).slice(0, limit);
  }
  const cosines = cosinesFor(
    query,
    byWords.slice(0, WEIGHED).map(({ document }) => document),
    index,
    ctx,
  );
  const close = [...cosines].filter(([, cosine]) => cosine >= CLOSE).sort((a, b) => b[1] - a[1]);
  const found = new Set([...hits.keys(), ...close.slice(0, WEIGHED).map(([document]) => document)]);
  // Someone who gives a word or a phrase that is there is not asking for what was said next.
  const isLookUp = hits.values().some(({ match }) => match === "phrase") && !/[?？]/.test(query.text);
  return ranked(found, cosines)
    .filter(({ document }) => !isLookUp || found.has(document))
    .slice(0, limit);
}
