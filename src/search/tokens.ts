// SQLite splits, folds and stems ordinary words, much faster than we could. This file covers what it would miss.

/** Scripts that are written without spaces: Thai, Lao, kana, Han and Hangul. */
const UNSPACED = /[\u0e00-\u0eff\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\uff66-\uff9f]/g;
const BEYOND_ASCII = /[\u0080-\uffff]/;
/** Invisible, and a word break to SQLite. */
const BREAK = "\u2063";

const WORD = /[\p{L}\p{N}\p{M}]+/gu;
const ASCII_WORD = /[A-Za-z0-9]+/g;
const CASE_CHANGE = /[a-z0-9][A-Z]|[A-Z][A-Z][a-z][a-z]/;
const CAMEL_PART = /[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g;
/** `C++` and `C#`; `-C` and `--force`; `.env`, `@read` and `$HOME`; an operator that stands alone. */
const SYMBOL =
  /\b[A-Za-z]{1,12}(?:\+\+|#)(?![A-Za-z+#])|(?<![\w-])--?[A-Za-z][\w-]{0,40}|(?<![\w.)\]])[.@$][A-Za-z]\w{0,40}|(?<![^\s`])[=<>!&|?:+-][=<>&|?:+.]{1,2}(?![^\s`])/g;
const SYMBOL_CLUE = /[+#@$=<>&|]|[-.][A-Za-z]|[?:][?:.]/;

/** The text as it is indexed: each character of an unspaced script is a word, so that any run of them is a phrase. */
export function withWordBreaks(text: string): string {
  return BEYOND_ASCII.test(text) ? text.normalize("NFC").replace(UNSPACED, `${BREAK}$&${BREAK}`) : text;
}

export function withoutWordBreaks(text: string): string {
  return text.replaceAll(BREAK, "");
}

/** Runs of letters and digits, in their own case. */
export function wordsOf(text: string): string[] {
  return (BEYOND_ASCII.test(text) ? withWordBreaks(text).match(WORD) : text.match(ASCII_WORD)) ?? [];
}

export function isUnspaced(word: string): boolean {
  return word.length === 1 && word.search(UNSPACED) === 0;
}

/** `parseHTTPReply` gives `parse`, `HTTP` and `Reply`. A word of one part gives none. */
export function camelParts(word: string): string[] {
  return CASE_CHANGE.test(word) && !BEYOND_ASCII.test(word) ? (word.match(CAMEL_PART) ?? []) : [];
}

/** The tokens whose punctuation matters, each spelt as one word that no stemmer changes and no text contains. */
export function symbolsOf(text: string): string[] {
  if (!SYMBOL_CLUE.test(text)) return [];
  // `-C` and `-c` are different flags.
  const folded = (text.match(SYMBOL) ?? []).map((token) =>
    token.length === 2 && token[0] === "-" ? token : token.toLowerCase(),
  );
  return Array.from(new Set(folded), (token) => `0y${Buffer.from(token).toString("hex")}0`);
}

/** What else a text is found by: its symbols, and the parts of its camelCase words. */
export function codeTokens(text: string): string {
  const tokens = symbolsOf(text);
  if (CASE_CHANGE.test(text)) {
    for (const word of new Set(text.match(/\b\w*?(?:[a-z0-9][A-Z]|[A-Z][A-Z][a-z][a-z])\w*/g))) {
      tokens.push(...camelParts(word.slice(0, 200)));
    }
  }
  return tokens.join(" ");
}
