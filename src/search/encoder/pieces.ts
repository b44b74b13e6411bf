// Splits text into the model's word pieces, as BERT's uncased tokenizer does.
import { type Asset, openAsset } from "../../system/assets.ts";
import { hashOf, MAX_PIECES, PIECES, PIECES_AT, SALIENCE_UNIT, SALIENCES_AT } from "./layout.ts";
import { modelFiles } from "./model-files.ts";

/** A longer word is a hash or a key, whose pieces mean nothing. */
const MAX_WORD_LENGTH = 32;
/** No more than this can fit into `MAX_PIECES`, white space aside. */
export const MAX_TEXT_LENGTH = 1024;
const ASCII_PART = /[a-z0-9]+|[!-~]/g;
const PART = /[\p{L}\p{N}]+|[\p{P}!-~]/gu;
/** English has most of its letters in words that are one piece, other languages under a third. */
const MIN_KNOWN_SHARE = 0.35;
/** So few words may all be jargon, so they are only asked to be in Latin letters. */
const FEW_WORDS = 3;

interface Vocabulary {
  file: Asset;
  hashes: Uint32Array;
  saliences: Uint8Array;
}

let opened: Vocabulary | undefined;

function vocabulary(): Vocabulary {
  if (opened) return opened;
  const file = openAsset(modelFiles().weights);
  const head = file.read(0, PIECES_AT);
  opened = {
    file,
    hashes: new Uint32Array(head.buffer, head.byteOffset, PIECES),
    saliences: head.subarray(SALIENCES_AT),
  };
  return opened;
}

export function weightsFile(): Asset {
  return vocabulary().file;
}

/** The index of the first number that is not below `wanted`. */
export function lowerBound(sorted: Uint32Array | Float64Array, wanted: number): number {
  let low = 0;
  for (let high = sorted.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as number) < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

function find(piece: string): number | undefined {
  const { hashes } = vocabulary();
  const hash = hashOf(piece);
  const place = lowerBound(hashes, hash);
  return hashes[place] === hash ? place : undefined;
}

/** The longest pieces that spell a word, from its start. None when they cannot. */
function spell(word: string): number[] {
  const pieces: number[] = [];
  if (word.length > MAX_WORD_LENGTH) return pieces;
  for (let start = 0, end = word.length; start < word.length; ) {
    const piece = find((start > 0 ? "##" : "") + word.slice(start, end));
    if (piece !== undefined) {
      pieces.push(piece);
      start = end;
      end = word.length;
    } else if (--end === start) return [];
  }
  return pieces;
}

function partsOf(text: string): string[] {
  const lower = text.slice(0, MAX_TEXT_LENGTH).toLowerCase();
  if (!/[\u0080-\uffff]/.test(lower)) return lower.match(ASCII_PART) ?? [];
  return (
    lower
      .normalize("NFKD")
      .replace(/\p{Mn}/gu, "")
      .match(PART) ?? []
  );
}

function spellAll(text: string): { pieces: number[]; isKnown: boolean } {
  const pieces: number[] = [];
  const letters = { all: 0, latin: 0, known: 0 };
  let words = 0;
  for (const part of partsOf(text)) {
    const isAscii = /^[!-~]+$/.test(part);
    const isWord = isAscii ? /^[a-z]+$/.test(part) : /\p{L}/u.test(part);
    const spelling = isAscii || !isWord ? spell(part) : [];
    if (pieces.length < MAX_PIECES) pieces.push(...spelling);
    if (!isWord) continue;
    words++;
    letters.all += part.length;
    if (spelling.length > 0) letters.latin += part.length;
    if (spelling.length === 1) letters.known += part.length;
  }
  const isKnown =
    letters.latin > letters.all / 2 && (words <= FEW_WORDS || letters.known >= MIN_KNOWN_SHARE * letters.all);
  return { pieces, isKnown };
}

/** With a mark at each end. None for a text that is not English: to the model, all such texts are much alike. */
export function piecesOf(text: string): number[] {
  const { pieces, isKnown } = spellAll(text);
  // A name such as `viewModelScope` is made of English words, though it is none.
  if (!isKnown && !spellAll(text.slice(0, MAX_TEXT_LENGTH).replace(/(?<=[a-z])(?=[A-Z])/g, " ")).isKnown) return [];
  return [find("[CLS]") as number, ...pieces.slice(0, MAX_PIECES - 2), find("[SEP]") as number];
}

/** How much a lower-case word tells in general English: about 0.3 for "make", 1 for most words and for unknown ones. */
export function salience(word: string): number {
  const piece = find(word);
  return piece === undefined ? 1 : (vocabulary().saliences[piece] as number) / SALIENCE_UNIT;
}
