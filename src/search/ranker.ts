// Ranks a small catalogue, such as skills, for a query: by words, by meaning, and by earlier verdicts on like queries.
// BM25 is computed here, not by SQLite as in text-index.ts: a hook has no time to open a database, and examples give
// words fractional counts. The two share their words (words.ts) and the rule that blends in meaning (relevance.ts).

import { DIMENSIONS, hashOf } from "./encoder/layout.ts";
import { lowerBound, salience } from "./encoder/pieces.ts";
import { dot, encode, VECTOR_LENGTH, type Vector } from "./meaning.ts";
import { type Catalogue, MAX_DOCUMENTS, SKETCH_LENGTH, sketch } from "./ranker-catalogue.ts";
import { relevance } from "./relevance.ts";
import { countWords, stem } from "./words.ts";

// The usual BM25 constants.
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;
/** An example speaks for a query only when their cosine is above this. */
const NEAR = 0.25;
/** So steep that only a verdict on a near twin of the query counts for much. */
const NEARNESS_POWER = 4;
/** The share of the way to 1, or to 0, that a verdict on the very same query moves a score. */
const PRECEDENT_PULL = 0.75;

export interface Match {
  /** An index into the documents that the catalogue was made from. */
  document: number;
  /** From 0 to 1, and not relative to the best match, so it can be held against the thresholds. */
  score: number;
  /** From 0 to 1: BM25, as a share of the most that this query could get. */
  lexical: number;
  /** The cosine of the query and the document with its accepted examples, or its occasions if those are nearer. */
  meaning: number | undefined;
  /** From -1 (this very query was rejected) through 0 (nothing like it was judged) to 1 (it was accepted). */
  precedent: number;
  /** The query's words that the document or its accepted examples have, in the query's order. */
  words: string[];
}

/** Fills in `lexical` and `words`. */
function matchWords({ postings, counts, lengths }: Catalogue, words: Iterable<string>, matches: Match[]): void {
  const meanLength = lengths.reduce((sum, length) => sum + length, 0) / lengths.length;
  const seen = new Set<number>();
  let most = 0;
  for (const word of words) {
    const first = hashOf(stem(word)) * MAX_DOCUMENTS;
    if (seen.has(first)) continue;
    seen.add(first);
    const start = lowerBound(postings, first);
    const end = lowerBound(postings, first + MAX_DOCUMENTS);
    // A few documents say little about which words are common, so general English has a say too.
    const weight = salience(word) * Math.log((lengths.length + 1) / (end - start + 0.5));
    most += weight;
    for (let i = start; i < end; i++) {
      const match = matches[(postings[i] as number) - first] as Match;
      const count = counts[i] as number;
      const stretch = 1 - LENGTH_EFFECT + (LENGTH_EFFECT * (lengths[match.document] as number)) / meanLength;
      match.lexical += (weight * count) / (count + SATURATION * stretch);
      match.words.push(word);
    }
  }
  if (most > 0) for (const match of matches) match.lexical /= most;
}

function countBits(bits: number): number {
  const pairs = bits - ((bits >>> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

/** Fills in `precedent` from each document's nearest example; of equally near ones, the latest. */
function matchExamples({ sketches, verdicts }: Catalogue, vector: Vector, matches: Match[]): void {
  const bits = sketch(vector);
  for (let example = 0; example < verdicts.length; example++) {
    let differing = 0;
    for (let i = 0; i < SKETCH_LENGTH; i++) {
      differing += countBits((bits[i] as number) ^ (sketches[example * SKETCH_LENGTH + i] as number));
    }
    // The share of signs that differ estimates the angle between two vectors.
    const cosine = Math.cos((Math.PI * differing) / DIMENSIONS);
    if (cosine <= NEAR) continue;
    const nearness = ((cosine - NEAR) / (1 - NEAR)) ** NEARNESS_POWER;
    const verdict = verdicts[example] as number;
    const match = matches[verdict < 0 ? ~verdict : verdict] as Match;
    if (nearness >= Math.abs(match.precedent)) match.precedent = verdict < 0 ? -nearness : nearness;
  }
}

/** Every document, best first; equal ones keep their order. */
export function rank(catalogue: Catalogue, query: string): Match[] {
  const vector = catalogue.encoded > 0 ? encode(query) : new Int8Array(0);
  const matches: Match[] = [];
  catalogue.norms.forEach((norm, document) => {
    const product = dot(vector, catalogue.centroids, document * DIMENSIONS);
    const occasion = dot(vector, catalogue.occasions, document * DIMENSIONS) / VECTOR_LENGTH;
    const nearest = occasion > 0 ? Math.max(product / norm, occasion) : product / norm;
    const meaning = norm > 0 && vector.length > 0 ? nearest / VECTOR_LENGTH : undefined;
    matches.push({ document, score: 0, lexical: 0, meaning, precedent: 0, words: [] });
  });
  matchWords(catalogue, countWords(query).keys(), matches);
  if (vector.length > 0) matchExamples(catalogue, vector, matches);
  for (const match of matches) {
    const fused = relevance(match.lexical, match.meaning);
    match.score = fused + PRECEDENT_PULL * match.precedent * (match.precedent > 0 ? 1 - fused : fused);
  }
  return matches.sort((a, b) => b.score - a.score);
}
