import { claimKey, twinKey } from "../../search/twins.ts";
import { unitsIn, withoutMarkers } from "./identity.ts";

const NEAR_RATIO = 0.9;
/** How many facts under one key a new fact is compared with. It keeps the cost linear among lookalikes. */
const MAX_COMPARED = 8;
const MIN_RESPELT_LENGTH = 5;

const MINOR_WORDS = new Set("in at of for and his her their your all any also as by it was has have".split(" "));
/** Adding one of these changes the claim, as a number or a negation does. */
const LIMITING_WORDS = new Set(
  "only except unless if but off on up down more less rarely seldom stop stopped longer anymore before after".split(
    " ",
  ),
);
const NEGATING_PREFIX = /^(?:dis|un|non-?)(?=\p{L}{4})/u;

/** A text, prepared once for comparison. */
export interface Wording {
  lower: string;
  units: string;
  key: string;
  words: string[];
  /** The same for texts that differ only in numbers or negation. */
  claim: string;
  /** Its numbers, and whether it is negated. */
  stance: string;
}

export function wordingOf(text: string): Wording {
  const plain = withoutMarkers(text).normalize("NFC");
  const key = twinKey(plain);
  const words = key.split(" ").filter((word) => !MINOR_WORDS.has(word));
  const claimed = new Set(claimKey(plain).split(" "));
  const qualifiers = words.filter((word) => !claimed.has(word) || NEGATING_PREFIX.test(word));
  const numbers = qualifiers.filter((word) => !/^(?:no|never|neither|without|avoid|dis|un)/.test(word));
  const claim = words
    .filter((word) => claimed.has(word) && !/^(?:always?|doe)$/.test(word))
    .map((word) => word.replace(NEGATING_PREFIX, "").replace(/^en(?=able)/, ""));
  const stance = `${numbers.join(" ")} ${(qualifiers.length - numbers.length) % 2}`;
  return { lower: plain.toLowerCase(), units: unitsIn(plain).join(), key, words, claim: claim.join(" "), stance };
}

/** A letter added, dropped or swapped with another, `s` for `z`, or an ending. */
function isRespelling(a: string, b: string): boolean {
  const [short, long] = a.length <= b.length ? [a, b] : [b, a];
  if (long.length < MIN_RESPELT_LENGTH || a[0] !== b[0] || /[^\p{L}-]/u.test(a + b)) return false;
  if (long.startsWith(short.replace(/e$/, "")) && /(?:e|ed|ing|ly)$/.test(long)) return long.length - short.length <= 3;
  const letters = (word: string): string => [...word.replaceAll("z", "s")].sort().join("");
  if (a.length === b.length) return letters(a) === letters(b);
  return [...long].some((_, index) => long.slice(0, index) + long.slice(index + 1) === short);
}

/** A final `s` or the case of a unit can name another thing: `https`, the table `users`, `Mb`. */
function namesAnother(fresh: Wording, kept: Wording): boolean {
  const [ours, theirs] = [new Set(fresh.lower.match(/\w+/g)), new Set(kept.lower.match(/\w+/g))];
  const unshared = ours.symmetricDifference(theirs);
  return fresh.units !== kept.units || [...unshared].some((word) => unshared.has(`${word}s`));
}

/** The length of the longest run that both texts hold, plus the same again to its left and to its right. */
function matchedLength(a: string, b: string): number {
  let [start, size] = [0, 0];
  for (let at = 0; at + size < a.length; at++) {
    for (; at + size < a.length && b.includes(a.slice(at, at + size + 1)); size++) start = at;
  }
  if (size === 0) return 0;
  const other = b.indexOf(a.slice(start, start + size));
  const left = matchedLength(a.slice(0, start), b.slice(0, other));
  return left + size + matchedLength(a.slice(start + size), b.slice(other + size));
}

/** The Ratcliff-Obershelp ratio, as Python's `difflib` gives it without `autojunk`. An emoji counts twice. */
export function similarity(a: string, b: string): number {
  return a === b ? 1 : (2 * matchedLength(a, b)) / (a.length + b.length);
}

/** A high ratio is not enough: Monday for Sunday in a long sentence has one too. */
function isNearDuplicate(fresh: Wording, kept: Wording): boolean {
  if (fresh.stance !== kept.stance) return false;
  const [short, long] = fresh.words.length <= kept.words.length ? [fresh.words, kept.words] : [kept.words, fresh.words];
  const added = long.length - short.length;
  const at = long.findIndex((word, index) => word !== short[index]);
  if (at >= 0) {
    const word = long[at] as string;
    if (added > 1 || long.slice(at + 1).join(" ") !== short.slice(at + 1 - added).join(" ")) return false;
    if (added === 1 ? LIMITING_WORDS.has(word) : !isRespelling(word, short[at] as string)) return false;
  }
  return !namesAnother(fresh, kept) && similarity(fresh.lower, kept.lower) > NEAR_RATIO;
}

/** Texts that differ in at most one word share a key: the sum of the words' hashes, less any one of them. */
function neighbourKeys({ words }: Wording): Set<number> {
  const hashes = words.map((word) => Bun.hash.xxHash32(word));
  const sum = hashes.reduce((total, hash) => total + hash, 0);
  return new Set([sum, ...hashes.map((hash) => sum - hash)]);
}

/** Finds the item that a text repeats, without comparing it with every other. */
export class DuplicateIndex<Item> {
  private readonly twins = new Map<string, [Wording, Item]>();
  private readonly neighbours = new Map<number, [Wording, Item][]>();

  add(wording: Wording, item: Item): void {
    const pair: [Wording, Item] = [wording, item];
    if (!this.twins.has(wording.key)) this.twins.set(wording.key, pair);
    for (const key of neighbourKeys(wording)) {
      const bucket = this.neighbours.get(key);
      if (!bucket) this.neighbours.set(key, [pair]);
      else if (bucket.length < MAX_COMPARED) bucket.push(pair);
    }
  }

  find(wording: Wording): Item | undefined {
    const twin = this.twins.get(wording.key);
    if (twin && !namesAnother(wording, twin[0])) return twin[1];
    for (const key of neighbourKeys(wording)) {
      const near = this.neighbours.get(key)?.find(([kept]) => isNearDuplicate(wording, kept));
      if (near) return near[1];
    }
    return undefined;
  }
}
