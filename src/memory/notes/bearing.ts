// Whether a note bears on a request. That is more than being alike: "add a column" calls for the rule on migrations,
// and "rename this" for no note at all. scripts/build/bearing-model.ts learns the difference from examples.
import { DIMENSIONS } from "../../search/encoder/layout.ts";
import { salience } from "../../search/encoder/pieces.ts";
import { addScaled, dot, VECTOR_LENGTH, type Vector } from "../../search/meaning.ts";
import { countWords, stem } from "../../search/words.ts";
import { openAsset } from "../../system/assets.ts";
import MODEL_FILE from "./bearing-model.bin" with { type: "file" };

/** A vector with a 1 at its end, so that the links can also weigh a request alone and a note alone. */
export const WIDTH = DIMENSIONS + 1;

/** What a telling word that no other candidate holds adds to a note's score. */
const WORD_CREDIT = 1.3;
const MAX_CREDITED_WORDS = 2;
/** A rival's odds count as no more than this, or many notes on one subject would hide each other. */
const MAX_RIVAL_ODDS = 2.5;
/** The model learnt from projects of about this size. Among more notes, more are near a request by chance. */
const USUAL_NOTES = 25;

/** Stored as 16-bit floats, in this order. */
export interface BearingModel {
  /** Points toward the word pieces that say what a request is about. */
  attention: Float32Array;
  /** `WIDTH` rows, one for each number of a request, that say what it asks of a note. */
  links: Float32Array;
}

export interface SharedWords {
  /** The share of the request's words that the note holds. */
  coverage: number;
  /** How many it holds that other candidates lack, up to a cap. */
  distinctive: number;
}

export function storedModel(): BearingModel {
  const { read, size } = openAsset(MODEL_FILE);
  const numbers = new Float32Array(new Float16Array(new Uint8Array(read(0, size)).buffer));
  return { attention: numbers.subarray(0, DIMENSIONS), links: numbers.subarray(DIMENSIONS) };
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** From 0 to 1. */
export function attentionTo(state: Float32Array, { attention }: BearingModel): number {
  return 1 / (1 + Math.exp(-dot(state, attention)));
}

/** The direction of a request's word pieces, each weighed by the attention that it gets. */
export function gistOf(states: readonly Float32Array[], model: BearingModel): Float32Array {
  const total = new Float32Array(DIMENSIONS);
  for (const state of states) addScaled(total, state, attentionTo(state, model));
  const length = Math.sqrt(dot(total, total));
  return Float32Array.from({ length: WIDTH }, (_, at) => (at < DIMENSIONS ? (total[at] as number) / length : 1));
}

/** The kind of note that a request of this gist calls for. */
export function calledFor(gist: Float32Array, { links }: BearingModel): Float32Array {
  const wanted = new Float32Array(WIDTH);
  for (let row = 0; row < WIDTH; row++) addScaled(wanted, links, gist[row] as number, row * WIDTH);
  return wanted;
}

/** For each candidate, given by the stems of its words. */
export function sharedWords(request: string, candidates: readonly Set<string>[]): SharedWords[] {
  const weights = new Map(Array.from(countWords(request).keys(), (word) => [stem(word), salience(word)]));
  const words = Array.from(weights, ([word, weight]) => {
    return { word, weight, holders: candidates.filter((stems) => stems.has(word)).length };
  });
  const total = Math.max(sum([...weights.values()]), 2);
  return candidates.map((stems) => {
    const shared = words.filter(({ word }) => stems.has(word));
    return {
      coverage: sum(shared.map(({ weight }) => weight)) / total,
      distinctive: Math.min(sum(shared.map(({ weight, holders }) => weight / holders)), MAX_CREDITED_WORDS),
    };
  });
}

/** That this note is needed, as against no note. */
export function oddsOf(note: Vector, wanted: Float32Array, { distinctive }: SharedWords): number {
  return Math.exp(dot(note, wanted) / VECTOR_LENGTH + (wanted[DIMENSIONS] as number) + WORD_CREDIT * distinctive);
}

/** Each candidate's chance of being needed, as against its rivals and no note. The candidates are the nearest of `notes`. */
export function chancesOf(odds: readonly number[], notes: number): number[] {
  const asRivals = odds.map((value) => Math.min(value, MAX_RIVAL_ODDS));
  const total = Math.max(1, Math.sqrt(notes / USUAL_NOTES)) + sum(asRivals);
  return odds.map((value, at) => value / (value + total - (asRivals[at] as number)));
}
