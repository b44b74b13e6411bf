import { camelParts, isUnspaced, symbolsOf, wordsOf } from "./tokens.ts";

/** Words past this many are ignored. */
export const MAX_QUERY_WORDS = 128;
const MAX_QUERY_LENGTH = 4096;

const STOP_WORDS = new Set(
  `a about am an and any are as at be been being but by can could d did do does for from had has have he her him his how
  i if in into is it its ll m me my of on or our re s shall she should so some t than that the their them then there
  these they this those to us ve was we were what when where which who whom whose why will with would you your`.split(
    /\s+/,
  ),
);

const QUOTED = /["“„]([^"“”„]*)["”“]/g;
/** `lib/db.ts`, `max_keep` or `std::vec`, but not `e.g.` or `follow-up`. */
const JOINED_AS_CODE = /\w\w(?:[./\\_]|::)\w|\w(?:[./\\_]|::)\w\w/;

/** Each entry is a phrase: words with one space between them, and no other punctuation. */
export interface Query {
  /** All the words in order. */
  phrase: string;
  /** What stood in quotes. Every match holds all of these. */
  required: string[];
  /** Symbols, paths and identifiers. */
  exact: string[];
  /** The part of `exact` that `phrase` does not imply. */
  symbols: string[];
  /** What is ranked by. A match holds at least one. */
  terms: string[];
}

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(word.toLowerCase());
}

/** In unspaced scripts most words have two characters, so each neighbouring pair is a term. */
function termsOfWords(words: readonly string[]): string[] {
  return words.flatMap((word, index) => {
    if (!isUnspaced(word)) return [word, ...camelParts(word)].filter((term) => !isStopWord(term));
    const next = words[index + 1] ?? "";
    if (isUnspaced(next)) return [`${word} ${next}`];
    return isUnspaced(words[index - 1] ?? "") ? [] : [word];
  });
}

function distinct(phrases: readonly string[]): string[] {
  return [...new Set(phrases.map((phrase) => phrase.toLowerCase()))].filter(Boolean).slice(0, MAX_QUERY_WORDS);
}

function phraseOf(text: string): string {
  return wordsOf(text).slice(0, MAX_QUERY_WORDS).join(" ");
}

/** Any text is a query. Only paired quotes have a meaning. */
export function parseQuery(typed: string): Query {
  const text = typed.slice(0, MAX_QUERY_LENGTH);
  const quoted = Array.from(text.matchAll(QUOTED), (match) => match[1] ?? "");
  const symbols = symbolsOf(text.replaceAll('"', " "));
  const exact = [...symbols];
  const terms = [...symbols];
  for (const chunk of text.split(/\s+/)) {
    const words = wordsOf(chunk).slice(0, MAX_QUERY_WORDS);
    // The letter in `C++` or `-C` says nothing without its sign.
    const isSignedLetter = words.length === 1 && words[0]?.length === 1 && symbolsOf(chunk).length > 0;
    const ownTerms = isSignedLetter ? [] : termsOfWords(words);
    terms.push(...ownTerms);
    if (words.length > 1 && ownTerms.length > 1) terms.push(words.join(" "));
    if (JOINED_AS_CODE.test(chunk) || words.some((word) => camelParts(word).length > 0)) exact.push(words.join(" "));
  }
  const phrase = phraseOf(text);
  const required = distinct(quoted.flatMap((part) => [phraseOf(part), ...symbolsOf(part)]));
  // A query of stop words alone still means something.
  const ranked = terms.length > 0 ? terms : phrase.split(" ");
  return { phrase, required, exact: distinct(exact), symbols, terms: distinct([...required, ...ranked]) };
}
