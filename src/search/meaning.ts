// The one source of meaning: the rest of search knows only `meaningOf`, `dot` and `salience`, and the vectors' size and
// version. A text means the weighted sum of its words' vectors. Only the rows of those words are read.
import path from "../../templates/vectors/words.bin" with { type: "file" };
import { openAsset } from "../system/assets.ts";
import {
  DIMENSIONS,
  extendHash,
  HEADER_BYTES,
  hashKey,
  MIDDLE_LEVEL,
  ROW_BYTES,
  WEIGHT_UNIT,
} from "./vectors-format.ts";
import { countWords } from "./words.ts";

/** A longer unknown word is a hash or a key, whose pieces mean nothing. */
const MAX_WORD_LENGTH = 24;
/** Keeps a long-running server's memory flat. */
const MAX_REMEMBERED_WORDS = 50_000;
/** The hashes are read in blocks, since copying them all takes longer than a short query does. */
const BLOCK_LENGTH = 512;

const WORD_START = hashKey("");
/** What the key of a piece inside a word starts with. */
const INNER_START = hashKey("##");
const prefixHashes = new Uint32Array(MAX_WORD_LENGTH + 1);

interface Table {
  rows: number;
  blocks: (Uint32Array | undefined)[];
  read(start: number, length: number): Uint8Array;
}

let table: Table | undefined;
/** By place in the file, whose size bounds what is kept. Unknown words share their pieces. */
const readRows = new Map<number, Uint8Array>();
const remembered = new Map<string, Uint8Array[]>();

function asNumbers(bytes: Uint8Array): Uint32Array {
  return new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
}

function openTable(): Table {
  const { read } = openAsset(path);
  const rows = asNumbers(read(0, HEADER_BYTES))[2] as number;
  return { rows, blocks: new Array(Math.ceil(rows / BLOCK_LENGTH)).fill(undefined), read };
}

function hashesIn({ rows, blocks, read }: Table, block: number): Uint32Array {
  const first = block * BLOCK_LENGTH;
  blocks[block] ??= asNumbers(read(HEADER_BYTES + 4 * first, 4 * Math.min(BLOCK_LENGTH, rows - first)));
  return blocks[block];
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

function findRow(hash: number): Uint8Array | undefined {
  table ??= openTable();
  // Hashes are spread evenly, so a hash's size tells its block, or one beside it.
  let block = Math.floor(((hash / 2 ** 32) * table.rows) / BLOCK_LENGTH);
  while (block > 0 && hash < (hashesIn(table, block)[0] as number)) block--;
  while (block + 1 < table.blocks.length && hash > (hashesIn(table, block)[BLOCK_LENGTH - 1] as number)) block++;
  const hashes = hashesIn(table, block);
  const place = lowerBound(hashes, hash);
  if (hashes[place] !== hash) return undefined;
  const index = block * BLOCK_LENGTH + place;
  const row = readRows.get(index) ?? table.read(HEADER_BYTES + 4 * table.rows + index * ROW_BYTES, ROW_BYTES);
  readRows.set(index, row);
  return row;
}

/** The word's own row, or else those of the longest pieces that spell it. None for other scripts than Latin. */
function spell(word: string): Uint8Array[] {
  if (word.length > MAX_WORD_LENGTH || !/^[a-z0-9]+$/.test(word)) return [];
  const rows: Uint8Array[] = [];
  for (let start = 0, end = 0; start < word.length; start = end) {
    let hash = start === 0 ? WORD_START : INNER_START;
    for (let at = start; at < word.length; at++) {
      hash = extendHash(hash, word.charCodeAt(at));
      prefixHashes[at + 1] = hash;
    }
    let row: Uint8Array | undefined;
    for (end = word.length; end > start; end--) {
      row = findRow(prefixHashes[end] as number);
      if (row) break;
    }
    if (!row) break;
    rows.push(row);
  }
  return rows;
}

function rowsOf(word: string): Uint8Array[] {
  let rows = remembered.get(word);
  if (!rows) {
    if (remembered.size >= MAX_REMEMBERED_WORDS) remembered.clear();
    rows = spell(word);
    remembered.set(word, rows);
  }
  return rows;
}

/** How much a word tells in general English: about 0.3 for "please", 1 for most words and for unknown ones. */
export function salience(word: string): number {
  const rows = rowsOf(word);
  return rows.length === 1 ? ((rows[0] as Uint8Array)[0] as number) / WEIGHT_UNIT : 1;
}

function addRow(sum: Float32Array, row: Uint8Array, weight: number): void {
  for (let i = 0; i < DIMENSIONS / 2; i++) {
    const pair = row[i + 1] as number;
    sum[2 * i] = (sum[2 * i] as number) + weight * ((pair & 15) - MIDDLE_LEVEL);
    sum[2 * i + 1] = (sum[2 * i + 1] as number) + weight * ((pair >> 4) - MIDDLE_LEVEL);
  }
}

/** The dot product of `vector` with the one that starts at `start` in `others`. */
export function dot(vector: Float32Array, others: Float32Array, start: number = 0): number {
  let sum = 0;
  for (let i = 0; i < vector.length; i++) sum += (vector[i] as number) * (others[start + i] as number);
  return sum;
}

/** A unit vector, or all zeros for a text that is not understood. `words` says how much each of its words counts. */
export function meaningOf(text: string, words: ReadonlyMap<string, number> = countWords(text)): Float32Array {
  const sum = new Float32Array(DIMENSIONS);
  for (const [word, count] of words) {
    const rows = rowsOf(word);
    for (const row of rows) addRow(sum, row, (count * (row[0] as number)) / Math.sqrt(rows.length));
  }
  const length = Math.sqrt(dot(sum, sum)) || 1;
  for (let i = 0; i < DIMENSIONS; i++) sum[i] = (sum[i] as number) / length;
  return sum;
}
