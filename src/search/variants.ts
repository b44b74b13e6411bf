// SQLite folds only accents and stems only English. So the index also holds these forms of a word, and a query asks for them.
import { fold, languageOfScript, stemIn } from "./languages.ts";
import { isUnspaced, wordsOf } from "./tokens.ts";

/** Shorter words have no ending to lose. */
const MIN_STEMMED_LENGTH = 3;

/** For a lower-case word that may be in any of these languages. Digits round a stem keep it from matching a real word. */
export function variantsOf(word: string, languages: readonly string[]): string[] {
  if (isUnspaced(word) || word.includes(" ")) return [];
  const folded = fold(word);
  const ofScript = languageOfScript(word);
  const stemmed = word.length < MIN_STEMMED_LENGTH || /\d/.test(word) ? [] : ofScript ? [ofScript] : languages;
  const stems = stemmed.map((language) => `0${language.slice(0, 3)}${stemIn(language, word)}0`);
  // A few compatibility forms hold punctuation, which a query must not.
  return (folded === word ? stems : [wordsOf(folded).join(" "), ...stems]).filter((form) => /^[^"]+$/.test(form));
}

/** Those of every word of a text. */
export function variantTokens(text: string, language: string | undefined): string {
  if (!language && !/[\u00aa-\u1fff\u2100-\u24ff\ufb00-\uffff]/.test(text)) return "";
  const words = new Set(wordsOf(text.toLowerCase()));
  return Array.from(words, (word) => variantsOf(word, language ? [language] : []))
    .flat()
    .join(" ");
}
