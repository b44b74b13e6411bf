// The words by which every search knows a text: one stop-word list and one stem for each word.
import { stemmer } from "stemmer";
import { fold, languageOfScript, stemIn } from "./languages.ts";
import { camelParts, isUnspaced, wordsOf } from "./tokens.ts";

/** The rest of a longer text is not counted. */
const MAX_TEXT_LENGTH = 4096;
const MAX_STEMMED_LENGTH = 40;
/** Keeps a long-running server's memory flat. */
const MAX_REMEMBERED_STEMS = 50_000;

const STOP_WORDS = new Set(
  `a about am an and any are as at be been being but by can could d did do does for from had has have he her him his how
  i if in into is it its ll m me my of on or our re s shall she should so some t than that the their them then there
  these they this those to us ve was we were what when where which who whom whose why will with would you your`.split(
    /\s+/,
  ),
);

const stems = new Map<string, string>();

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word.toLowerCase());
}

/** Of a lower-case word: Porter's, as in the full-text index, or Snowball's if its script tells another language. */
export function stem(word: string): string {
  let found = stems.get(word);
  if (found === undefined) {
    if (stems.size >= MAX_REMEMBERED_STEMS) stems.clear();
    const language = languageOfScript(word);
    found = word.length > MAX_STEMMED_LENGTH ? word : language ? stemIn(language, word) : stemmer(word);
    stems.set(word, found);
  }
  return found;
}

/**
 * What is ranked by, less stop words. A camelCase word counts whole and by its parts. In unspaced scripts most words
 * have two characters, so each neighbouring pair is a term, with `gap` between the two.
 */
export function termsOf(words: readonly string[], gap: string): string[] {
  const terms: string[] = [];
  words.forEach((word, index) => {
    if (!isUnspaced(word)) terms.push(word, ...camelParts(word));
    else if (isUnspaced(words[index + 1] ?? "")) terms.push(word + gap + words[index + 1]);
    else if (!isUnspaced(words[index - 1] ?? "")) terms.push(word);
  });
  return terms.filter((term) => !isStopWord(term));
}

/** Adds `weight` to `counts` for each term of the text, in lower case and folded. */
export function countWords(text: string, weight: number = 1, counts = new Map<string, number>()): Map<string, number> {
  for (const term of termsOf(wordsOf(text.slice(0, MAX_TEXT_LENGTH)).map(fold), "")) {
    const word = term.toLowerCase();
    counts.set(word, (counts.get(word) ?? 0) + weight);
  }
  return counts;
}

/** The stems of a text's terms, or of those that `counts`. */
export function stemsOf(text: string, counts: (word: string) => boolean = () => true): Set<string> {
  return new Set(countWords(text).keys().filter(counts).map(stem));
}

/** Finds where a text holds `wanted` as typed, or a word with its stem; -1 for neither. Both are in lower case. */
export function wordFinder(wanted: string): (text: string) => number {
  const key = stem(wanted);
  // A stem may end in a letter that its words lack, as `deploi` does. Only words that start like it are stemmed.
  const start = key.replace(/(?<=..)[eil]$/, "");
  if (!/^[a-z]{3,}$/.test(wanted) || !wanted.startsWith(start)) return (text) => text.indexOf(wanted);
  const word = /\b[a-z]+\b/y;
  return (text) => {
    for (let at = text.indexOf(start); at >= 0; at = text.indexOf(start, at + 1)) {
      word.lastIndex = at;
      if (text.startsWith(wanted, at) || stem(word.exec(text)?.[0] ?? "") === key) return at;
    }
    return -1;
  };
}

/** Words in both over words in either. */
export function overlap(ours: ReadonlySet<string>, theirs: ReadonlySet<string>): number {
  let both = 0;
  for (const word of ours) if (theirs.has(word)) both++;
  return both / (ours.size + theirs.size - both || 1);
}
