import { withWordBreaks } from "./tokens.ts";
import { overlap } from "./words.ts";

// One letter can change a fact, as in `http` and `https`, so a likeness is a hint. Only the same text is a duplicate.

const FILLERS = new Set(
  "a an the our my its is are be we i you please just really simply very that do does".split(" "),
);
const NEGATIONS = new Set("not no never none nor neither without avoid 不 没 无 未 别 勿".split(" "));
const NUMBER_WORDS = new Set(
  "zero one two three four five six seven eight nine ten eleven twelve twenty hundred thousand once twice".split(" "),
);
const MIN_SHARED_WORDS = 0.7;
const MAX_LENGTH_RATIO = 3;

/** Anything between spaces, less the punctuation of the sentence around it. */
const TOKEN = /[^\s\u2063,;"`*“”()。，、！？]+/g;
const FINAL_PUNCTUATION = ".:!?'…";

function bare(token: string): string {
  let end = token.length;
  while (end > 0 && FINAL_PUNCTUATION.includes(token.charAt(end - 1))) end--;
  return token.slice(token[0] === "'" ? 1 : 0, end);
}

/** The words that carry a text's meaning, in order, in one spelling. */
function meaningfulWords(text: string): string[] {
  const spelt = withWordBreaks(text)
    .replaceAll("’", "'")
    .replace(/\b(?:can't|cannot)/gi, "can not")
    .replace(/\bwon't/gi, "will not")
    .replace(/n't\b/gi, " not");
  const words: string[] = [];
  for (const token of spelt.match(TOKEN) ?? []) {
    const word = bare(token);
    // `-C` is not `-c`, and the A of "plan A" is no article.
    const lower = word[0] === "-" || (word === "A" && words.length > 0) ? word : word.toLowerCase();
    if (lower === "" || FILLERS.has(lower) || (lower === "-" && words.length === 0)) continue;
    words.push(/^[a-z]{3,}[^su\W\d]s$/.test(lower) ? lower.slice(0, -1) : lower);
  }
  return words;
}

/** Equal for texts that differ only in case, spacing, sentence punctuation, plurals and filler words. */
export function twinKey(text: string): string {
  return meaningfulWords(text).join(" ") || text.trim();
}

/** Equal for the same text, whichever line ends, space around it and Unicode form it was saved with. */
export function exactKey(text: string): string {
  return text.normalize("NFC").replaceAll("\r\n", "\n").trim();
}

function isQualifier(word: string): boolean {
  return NEGATIONS.has(word) || NUMBER_WORDS.has(word) || /\d/.test(word);
}

/** Equal for twins, and for texts that differ only in a number or a negation. */
export function claimKey(text: string): string {
  return meaningfulWords(text)
    .filter((word) => !isQualifier(word))
    .join(" ");
}

export type Likeness = "twin" | "conflict" | "similar" | "different";

/** A `conflict` differs only in a number or a negation; `similar` texts share most of their words. */
export function compareTexts(a: string, b: string): Likeness {
  if (Math.max(a.length, b.length) > MAX_LENGTH_RATIO * Math.min(a.length, b.length) + 100) return "different";
  if (twinKey(a) === twinKey(b)) return "twin";
  const claim = claimKey(a);
  if (claim !== "" && claim === claimKey(b)) return "conflict";
  return overlap(new Set(meaningfulWords(a)), new Set(meaningfulWords(b))) >= MIN_SHARED_WORDS
    ? "similar"
    : "different";
}
