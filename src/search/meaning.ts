// The one source of meaning. The model is loaded by the first text that is encoded.
import { DIMENSIONS } from "./encoder/layout.ts";
import { runNetwork } from "./encoder/network.ts";
import { piecesOf } from "./encoder/pieces.ts";

/** The length of a vector, at which its numbers just fit a byte each. */
export const VECTOR_LENGTH = 400;

/** `DIMENSIONS` numbers, or none for a text that the encoder does not know. */
export type Vector = Int8Array;

/** The same query is often ranked against several things. */
let last: { text: string; vector: Vector } | undefined;

export function dot(vector: ArrayLike<number>, others: ArrayLike<number>, start: number = 0): number {
  let sum = 0;
  for (let i = 0; i < vector.length; i++) sum += (vector[i] as number) * (others[start + i] as number);
  return sum;
}

/** Near 0 for unrelated texts and 1 for the same. Undefined unless both are there and known to the encoder. */
export function cosineOf(a: Vector, b: Vector | undefined): number | undefined {
  if (a.length === 0 || !b?.length) return undefined;
  let sum = 0;
  for (let i = 0; i < DIMENSIONS; i++) sum = (sum + (a[i] as number) * (b[i] as number)) | 0;
  return sum / VECTOR_LENGTH ** 2;
}

export function encodePieces(pieces: readonly number[]): Vector {
  if (pieces.length === 0) return new Int8Array(0);
  const sum = runNetwork(pieces);
  const scale = VECTOR_LENGTH / Math.sqrt(dot(sum, sum));
  return Int8Array.from(sum, (value) => Math.max(-127, Math.min(127, Math.round(value * scale))));
}

/** For a query; what is searched goes through `storedVectors`. Only about the first hundred words count. */
export function encode(text: string): Vector {
  if (last?.text !== text) last = { text, vector: encodePieces(piecesOf(text)) };
  return last.vector;
}
