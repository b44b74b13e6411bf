import { overlap, stemsOf } from "../../search/words.ts";

export interface Likeness {
  earlier: number;
  later: number;
  /** Words in both over words in either. */
  shared: number;
}

export const TOO_ALIKE = 0.75;
/** Bounds the work when very many texts are made of the same few words. */
const MAX_COMPARED_PER_WORD = 200;

/**
 * For each text, the earlier one that is most like it, if too alike. Two such texts must share one of their
 * rarest words, so only those are looked up.
 */
export function alikePairs(texts: readonly string[]): Likeness[] {
  const sets = texts.map((text) => stemsOf(text));
  const counts = new Map<string, number>();
  for (const set of sets) for (const term of set) counts.set(term, (counts.get(term) ?? 0) + 1);
  const holders = new Map<string, number[]>();
  const pairs: Likeness[] = [];
  for (const [later, set] of sets.entries()) {
    const terms = [...set].sort((a, b) => (counts.get(a) ?? 0) - (counts.get(b) ?? 0) || (a < b ? -1 : 1));
    const rivals = new Set<number>();
    for (const term of terms.slice(0, set.size - Math.ceil(TOO_ALIKE * set.size) + 1)) {
      const before = holders.getOrInsert(term, []);
      for (const earlier of before) rivals.add(earlier);
      if (before.length < MAX_COMPARED_PER_WORD) before.push(later);
    }
    let best: Likeness | undefined;
    for (const earlier of rivals) {
      const shared = overlap(set, sets[earlier] as Set<string>);
      if (shared >= TOO_ALIKE && shared > (best?.shared ?? 0)) best = { earlier, later, shared };
    }
    if (best) pairs.push(best);
  }
  return pairs;
}
