// Ranks a small catalogue, such as skills, for a query: by words, by meaning, and by earlier verdicts on like queries.
import { type Catalogue, MAX_DOCUMENTS, SKETCH_LENGTH, sketch } from "./ranker-catalogue.ts";
import { stem } from "./stem.ts";
import { dot, embed, lowerBound, salience } from "./vectors.ts";
import { DIMENSIONS, hashKey } from "./vectors-format.ts";
import { countWords } from "./word-counts.ts";

/** Below this score, say that nothing fits. spec/search.md gives what each threshold lets through. */
export const FITS = 0.15;
/** A best match with this score is right about three times in four. */
export const CONFIDENT = 0.35;

// The usual BM25 constants.
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;
/** An example speaks for a query only when their cosine is above this. */
const NEAR = 0.5;
/** The share of the way to 1, or to 0, that a verdict on the very same query moves a score. */
const PRECEDENT_PULL = 0.8;

export interface Match {
  /** An index into the documents that the catalogue was made from. */
  document: number;
  /** From 0 to 1, and not relative to the best match, so it can be held against `FITS` and `CONFIDENT`. */
  score: number;
  /** From 0 to 1: BM25, as a share of the most that this query could get. */
  lexical: number;
  /** From 0 to 1: the cosine of the query and the document with its accepted examples. */
  meaning: number;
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
    const first = hashKey(stem(word)) * MAX_DOCUMENTS;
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
function matchExamples({ sketches, verdicts }: Catalogue, vector: Float32Array, matches: Match[]): void {
  const bits = sketch(vector);
  for (let example = 0; example < verdicts.length; example++) {
    let differing = 0;
    for (let i = 0; i < SKETCH_LENGTH; i++) {
      differing += countBits((bits[i] as number) ^ (sketches[example * SKETCH_LENGTH + i] as number));
    }
    // The share of signs that differ estimates the angle between two vectors.
    const cosine = Math.cos((Math.PI * differing) / DIMENSIONS);
    if (cosine <= NEAR) continue;
    const nearness = (cosine - NEAR) / (1 - NEAR);
    const verdict = verdicts[example] as number;
    const match = matches[verdict < 0 ? ~verdict : verdict] as Match;
    if (nearness >= Math.abs(match.precedent)) match.precedent = verdict < 0 ? -nearness : nearness;
  }
}

/** Every document, best first; equal ones keep their order. */
export function rank(catalogue: Catalogue, query: string): Match[] {
  const words = countWords(query);
  const vector = embed(words);
  const matches: Match[] = [];
  catalogue.norms.forEach((norm, document) => {
    const cosine = norm > 0 ? dot(vector, catalogue.centroids, document * DIMENSIONS) / norm : 0;
    const meaning = Math.max(0, Math.min(1, cosine));
    matches.push({ document, score: 0, lexical: 0, meaning, precedent: 0, words: [] });
  });
  matchWords(catalogue, words.keys(), matches);
  // A query in another script has no vector, and is judged by its words alone.
  const understood = dot(vector, vector) > 0;
  if (understood) matchExamples(catalogue, vector, matches);
  for (const match of matches) {
    const fused = understood ? (match.lexical + match.meaning) / 2 : match.lexical;
    // Praise for a merely similar task is already in the centroid, so only a near twin adds much.
    const change = match.precedent > 0 ? match.precedent ** 3 * (1 - fused) : match.precedent * fused;
    match.score = fused + PRECEDENT_PULL * change;
  }
  return matches.sort((a, b) => b.score - a.score);
}
