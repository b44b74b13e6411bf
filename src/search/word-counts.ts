// The words by which the ranker and the vectors know a text.
import { isStopWord } from "./query.ts";
import { camelParts, isUnspaced, wordsOf } from "./tokens.ts";

/** The rest of a longer text is ignored. */
const MAX_TEXT_LENGTH = 4096;

function withoutAccents(text: string): string {
  return /[\u00c0-\u036f\u1e00-\u1eff]/.test(text) ? text.normalize("NFD").replace(/[\u0300-\u036f]/g, "") : text;
}

/**
 * Adds `weight` to `counts` for each word of the text, in lower case and without stop words. A camelCase word counts
 * whole and by its parts, and an unspaced script by each pair of neighbouring characters.
 */
export function countWords(
  text: string,
  weight: number = 1,
  counts: Map<string, number> = new Map(),
): Map<string, number> {
  const add = (written: string): void => {
    const word = written.toLowerCase();
    if (!isStopWord(word)) counts.set(word, (counts.get(word) ?? 0) + weight);
  };
  const words = wordsOf(withoutAccents(text.slice(0, MAX_TEXT_LENGTH)));
  words.forEach((word, index) => {
    if (!isUnspaced(word)) {
      add(word);
      for (const part of camelParts(word)) add(part);
    } else if (isUnspaced(words[index + 1] ?? "")) add(word + words[index + 1]);
    else if (!isUnspaced(words[index - 1] ?? "")) add(word);
  });
  return counts;
}
