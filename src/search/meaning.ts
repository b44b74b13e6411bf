// The one source of meaning. The model is loaded by the first text that is encoded.
import { DIMENSIONS } from "./encoder/layout.ts";
import { runNetwork } from "./encoder/network.ts";
import { piecesOf } from "./encoder/pieces.ts";

/** The length of a vector, at which its numbers just fit a byte each. */
export const VECTOR_LENGTH = 400;

/** `DIMENSIONS` numbers, or none for a text that the encoder does not know. */
export type Vector = Int8Array;

interface Reading {
  text: string;
  states: Float32Array;
  vector: Vector;
}

/** The same query is often ranked against several things. */
let last: Reading | undefined;

export function dot(vector: ArrayLike<number>, others: ArrayLike<number>, start: number = 0): number {
  let sum = 0;
  for (let i = 0; i < vector.length; i++) sum += (vector[i] as number) * (others[start + i] as number);
  return sum;
}

export function addScaled(total: Float32Array, values: ArrayLike<number>, scale: number, start: number = 0): void {
  for (let i = 0; i < total.length; i++) total[i] = (total[i] as number) + scale * (values[start + i] as number);
}

/** Near 0 for unrelated texts and 1 for the same. Undefined unless both are there and known to the encoder. */
export function cosineOf(a: Vector, b: Vector | undefined): number | undefined {
  if (a.length === 0 || !b?.length) return undefined;
  let sum = 0;
  for (let i = 0; i < DIMENSIONS; i++) sum = (sum + (a[i] as number) * (b[i] as number)) | 0;
  return sum / VECTOR_LENGTH ** 2;
}

/** The vector that points the way these numbers do. */
function vectorAlong(values: Float32Array): Vector {
  const scale = VECTOR_LENGTH / Math.sqrt(dot(values, values));
  const vector = new Int8Array(values.length);
  for (let i = 0; i < values.length; i++) {
    vector[i] = Math.max(-127, Math.min(127, Math.round((values[i] as number) * scale)));
  }
  return vector;
}

function statesOf(pieces: readonly number[]): Float32Array {
  return pieces.length === 0 ? new Float32Array(0) : runNetwork(pieces);
}

function pooled(states: Float32Array): Vector {
  const sum = states.slice(0, DIMENSIONS);
  for (let row = DIMENSIONS; row < states.length; row += DIMENSIONS) addScaled(sum, states, 1, row);
  return vectorAlong(sum);
}

export function encodePieces(pieces: readonly number[]): Vector {
  return pooled(statesOf(pieces));
}

function read(text: string): Reading {
  if (last?.text === text) return last;
  const states = statesOf(piecesOf(text)).slice();
  last = { text, states, vector: pooled(states) };
  return last;
}

/** For a query; what is searched goes through `storedVectors`. Only about the first hundred words count. */
export function encode(text: string): Vector {
  return read(text).vector;
}

/** A row of numbers for each of a query's word pieces, as it reads in its sentence. Their sum points along its vector. */
export function pieceStates(text: string): Float32Array[] {
  const { states } = read(text);
  return Array.from({ length: states.length / DIMENSIONS }, (_, at) =>
    states.subarray(at * DIMENSIONS, (at + 1) * DIMENSIONS),
  );
}
