import { camelParts, symbolsOf, wordsOf } from "./tokens.ts";
import { termsOf } from "./words.ts";

/** Words past this many are ignored. */
export const MAX_QUERY_WORDS = 128;
const MAX_QUERY_LENGTH = 4096;

const QUOTED = /["“„]([^"“”„]*)["”“]/g;
/** `lib/db.ts`, `max_keep` or `std::vec`, but not `e.g.` or `follow-up`. */
const JOINED_AS_CODE = /\w\w(?:[./\\_]|::)\w|\w(?:[./\\_]|::)\w\w/;

/** Apart from `text`, each entry is a phrase: words with one space between them, and no other punctuation. */
export interface Query {
  /** As typed. */
  text: string;
  /** It is one symbol, path or identifier. */
  isCode: boolean;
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
    const ownTerms = isSignedLetter ? [] : termsOf(words, " ");
    terms.push(...ownTerms);
    if (words.length > 1 && ownTerms.length > 1) terms.push(words.join(" "));
    if (JOINED_AS_CODE.test(chunk) || words.some((word) => camelParts(word).length > 0)) exact.push(words.join(" "));
  }
  const phrase = phraseOf(text);
  const required = distinct(quoted.flatMap((part) => [phraseOf(part), ...symbolsOf(part)]));
  // A query of stop words alone still means something.
  const ranked = terms.length > 0 ? terms : phrase.split(" ");
  const isCode = exact.length > 0 && !/\s/.test(text.trim());
  return { text, isCode, phrase, required, exact: distinct(exact), symbols, terms: distinct([...required, ...ranked]) };
}
