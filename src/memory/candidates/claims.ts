// Whether two short texts agree or contradict each other, by their words.
import { compareTexts } from "../../search/twins.ts";
import { stemsOf } from "../../search/words.ts";

/** The words that follow one of these, up to the end of their clause, are what a text rules out. */
const DENIAL =
  /(?:\b(?:not|never|no longer|instead of|rather than|avoid|stop(?:ped)?|dropped|dont|(?:switched|moved|migrated)(?: away)? from)\b|n['’]t\b)(.*?)(?=[,;:!?)]|\.(?:\s|$)|\b(?:but|because|since|any ?more|now|here)\b| to (?=\S+$)|$)/gi;
const ALTERNATIVE = /^(?:, not|.{0,2}(?:instead of|rather than|no longer|\w+ (?:away )?from))\b/i;
/** A note of more words is about more than the thing that it names. */
const MAX_REPLACED_WORDS = 5;
const NUMBER = /\b\d+(?:[.:]\d+)*/g;
/** They say that something is a rule, and nothing of which. */
const FRAMING =
  /^(?:use[sd]?|using|always|never|ever|please|actually|now|here|should|must|prefers?|wants?|remember|rule|make|sure|project|repo|user|anymore|do(?:es)?n?|t|\d.*)$/;
const MIN_SHARED = 2;
/** Of the shorter text's words, when the numbers differ. */
const SAME_SUBJECT = 0.7;
const SAME_CLAIM = 0.7;

interface Side {
  words: Set<string>;
  numbers: Set<string>;
}

export interface Claim {
  text: string;
  asserted: Side;
  /** An alternative is what "X, not Y" or "X instead of Y" turns down. */
  denied: (Side & { isAlternative: boolean })[];
  /** Of both sides. */
  words: Set<string>;
}

function sideOf(text: string): Side {
  return { words: stemsOf(text.toLowerCase(), (word) => !FRAMING.test(word)), numbers: new Set(text.match(NUMBER)) };
}

export function claimOf(text: string): Claim {
  const denied = Array.from(text.matchAll(DENIAL), ({ 0: whole, 1: phrase = "", index }) => ({
    ...sideOf(phrase),
    isAlternative: ALTERNATIVE.test(text.slice(Math.max(0, index - 2), index) + whole),
  }));
  return { text, asserted: sideOf(text.replace(DENIAL, " ")), denied, words: sideOf(text).words };
}

function sharedCount(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  return a.intersection(b).size;
}

/** Whether `other` asserts what `claim` rules out, and not what it puts in its place. */
function rulesOut({ asserted, denied }: Claim, { asserted: theirs }: Claim): boolean {
  const saysMore = !asserted.words.isSubsetOf(theirs.words) || !asserted.numbers.isSubsetOf(theirs.numbers);
  return denied.some(({ words, numbers, isAlternative }) => {
    if (!words.isSubsetOf(theirs.words) || !numbers.isSubsetOf(theirs.numbers)) return false;
    if (numbers.size > 0) return saysMore && sharedCount(asserted.words.union(words), theirs.words) > 0;
    // "Don't use mocks" says nothing against a note on where mocks are kept, but "X, not Y" is against any use of Y.
    const isReplaced = isAlternative && asserted.words.size > 0 && saysMore && theirs.words.size <= MAX_REPLACED_WORDS;
    return words.size > 0 && (isReplaced || words.size >= SAME_SUBJECT * theirs.words.size);
  });
}

function differInNumber({ asserted: a }: Claim, { asserted: b }: Claim): boolean {
  if (a.numbers.isSubsetOf(b.numbers) || b.numbers.isSubsetOf(a.numbers)) return false;
  const shared = sharedCount(a.words, b.words);
  const isSameSubject = shared > 0 && shared === a.words.size && shared === b.words.size;
  // Each has a word of its own in "the API runs on port 80" and "the web app runs on port 81".
  const isWithin = shared >= MIN_SHARED && shared === Math.min(a.words.size, b.words.size);
  return isSameSubject || isWithin;
}

export function contradicts(a: Claim, b: Claim): boolean {
  if (a.text === b.text || a.words.isDisjointFrom(b.words)) return false;
  const mayBeNegation = a.denied.length !== b.denied.length && a.words.symmetricDifference(b.words).size <= 1;
  const isConflict = mayBeNegation && compareTexts(a.text, b.text) === "conflict";
  return isConflict || differInNumber(a, b) || rulesOut(a, b) || rulesOut(b, a);
}

/** Whether `other` holds at least that `share` of the claim's words, and nothing against it. */
export function restates(other: Claim, claim: Claim, share: number = SAME_CLAIM): boolean {
  const shared = sharedCount(claim.words, other.words);
  const isClose = shared >= Math.min(MIN_SHARED, claim.words.size) && shared > 0 && shared >= share * claim.words.size;
  return isClose && claim.asserted.numbers.isSubsetOf(other.asserted.numbers) && !contradicts(claim, other);
}
