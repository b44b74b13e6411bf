// The one rule by which everything is ranked. spec/search.md names the data that chose these numbers.

/** When the best match is below this, say that nothing fits. About three off-topic queries in four then get nothing. */
export const FITS = 0.27;
/** From this cosine, meaning alone adds a result to a search. */
export const CLOSE = 0.3;
/** About one off-topic query in ten has a match with this much. */
export const FITS_WELL = 0.38;
/** A best match with at least this much is right about three times in four. */
export const CONFIDENT = 0.5;

const WORDS_BESIDE_MEANING = 0.6;
const WORDS_ALONE = 3;

/**
 * From 0 to 1: the cosine, and shared words close part of the gap that it leaves. `lexical` is BM25 as a share of the
 * most that the query could get. Without a cosine, words count for more, so that the same thresholds hold.
 */
export function relevance(lexical: number, cosine: number | undefined): number {
  const gap = 1 - Math.max(0, Math.min(1, cosine ?? 0));
  return 1 - gap * (1 - lexical) ** (cosine === undefined ? WORDS_ALONE : WORDS_BESIDE_MEANING);
}
