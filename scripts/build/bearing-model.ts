// Learns which note a request calls for, from the projects in bearing-examples/. It takes about ten minutes.
//   bun scripts/build/bearing-model.ts
// Run it again after a change to those or to the encoder, and then check the threshold with scripts/reminder-quality.ts.
import { join } from "node:path";
import {
  attentionTo,
  type BearingModel,
  calledFor,
  gistOf,
  oddsOf,
  type SharedWords,
  sharedWords,
  WIDTH,
} from "../../src/memory/notes/bearing.ts";
import { DIMENSIONS } from "../../src/search/encoder/layout.ts";
import { addScaled, dot, encode, pieceStates, VECTOR_LENGTH, type Vector } from "../../src/search/meaning.ts";
import { stemsOf } from "../../src/search/words.ts";
import { type Project, projectsIn } from "./reminder-projects.ts";

const OUTPUT = join(import.meta.dir, "../../src/memory/notes/bearing-model.bin");
const ROUNDS = 10;
const EXAMPLES_PER_STEP = 384;
const RATES = { attention: 0.002, links: 0.02 };
/** How firmly the links are drawn back to their start, where a note's score is only its cosine with the request. */
const PULL = 0.1;
const START = { cosine: 14.5, bias: -4.9 };
/** Each time, a request loses this share of its notes. So it also teaches silence when the right note does not exist. */
const HIDDEN = 0.4;

interface Candidate {
  vector: Vector;
  words: SharedWords;
  isNeeded: boolean;
}

interface Example {
  /** In half the memory. */
  states: Float16Array[];
  candidates: Candidate[];
}

/** A note that is fair but not needed is left out, since it is neither right nor wrong. */
function examplesIn({ notes, prompts }: Project): Example[] {
  const known = Array.from(notes, ([key, text]) => ({ key, vector: encode(text), stems: stemsOf(text) })).filter(
    ({ vector }) => vector.length > 0,
  );
  const stems = known.map((note) => note.stems);
  return prompts.flatMap(({ text, needed, fair }) => {
    const shared = sharedWords(text, stems);
    const candidates = known.flatMap(({ key, vector }, at) =>
      fair.includes(key) && !needed.includes(key) ? [] : { vector, words: shared[at], isNeeded: needed.includes(key) },
    );
    const states = pieceStates(text).map((state) => new Float16Array(state));
    return states.length > 0 ? { states, candidates } : [];
  });
}

let seed = 1;

/** The same numbers in every run, so the same examples give the same model. */
function random(): number {
  seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
  return seed / 2 ** 32;
}

function emptyModel(): BearingModel {
  return { attention: new Float32Array(DIMENSIONS), links: new Float32Array(WIDTH * WIDTH) };
}

function startingModel(): BearingModel {
  const model = emptyModel();
  for (let at = 0; at < WIDTH; at++) model.links[at * WIDTH + at] = at < DIMENSIONS ? START.cosine : START.bias;
  return model;
}

/** The slope of the loss along `wanted`. The loss is the negative logarithm of the chance that the right answer gets. */
function slopeOfChoice(candidates: Candidate[], wanted: Float32Array): Float32Array {
  const odds = candidates.map(({ vector, words }) => oddsOf(vector, wanted, words));
  const total = odds.reduce((sum, value) => sum + value, 1);
  const right = odds.reduce((sum, value, at) => sum + (candidates[at].isNeeded ? value : 0), 0);
  const slope = new Float32Array(WIDTH);
  for (const [at, { vector, isNeeded }] of candidates.entries()) {
    const error = odds[at] / total - (isNeeded ? odds[at] / right : 0);
    addScaled(slope.subarray(0, DIMENSIONS), vector, error / VECTOR_LENGTH);
    slope[DIMENSIONS] += error;
  }
  return slope;
}

function addSlopes(example: Example, model: BearingModel, slopes: BearingModel): void {
  const states = example.states.map((state) => new Float32Array(state));
  const gist = gistOf(states, model);
  const visible = example.candidates.filter(() => random() >= HIDDEN);
  const alongWanted = slopeOfChoice(visible, calledFor(gist, model));
  for (let row = 0; row < WIDTH; row++) {
    addScaled(slopes.links.subarray(row * WIDTH, (row + 1) * WIDTH), alongWanted, gist[row]);
  }
  const alongGist = Float32Array.from({ length: DIMENSIONS }, (_, row) => dot(alongWanted, model.links, row * WIDTH));
  // The gist has a fixed length, so only a change across it counts.
  addScaled(alongGist, gist, -dot(alongGist, gist));
  const weights = states.map((state) => attentionTo(state, model));
  const length = states.reduce((sum, state, at) => sum + weights[at] * dot(state, gist), 0);
  for (const [at, state] of states.entries()) {
    addScaled(slopes.attention, state, (weights[at] * (1 - weights[at]) * dot(state, alongGist)) / length);
  }
}

/** Gradient descent, with steps scaled as in Adam that shrink to nothing. */
function fit(examples: Example[]): BearingModel {
  const [start, model, means, squares] = [startingModel(), startingModel(), emptyModel(), emptyModel()];
  const steps = Math.round((ROUNDS * examples.length) / EXAMPLES_PER_STEP);
  for (let step = 1; step <= steps; step++) {
    const slopes = emptyModel();
    for (let count = 0; count < EXAMPLES_PER_STEP; count++) {
      addSlopes(examples[Math.floor(random() * examples.length)], model, slopes);
    }
    const warmth = Math.sqrt(1 - 0.999 ** step) / (1 - 0.9 ** step);
    for (const part of ["attention", "links"] as const) {
      const [values, mean, square] = [model[part], means[part], squares[part]];
      const rate = RATES[part] * (1 - step / steps);
      for (const [at, slope] of slopes[part].entries()) {
        mean[at] = 0.9 * mean[at] + 0.1 * slope;
        square[at] = 0.999 * square[at] + 0.001 * slope ** 2;
        const pull = PULL * (values[at] - start[part][at]);
        values[at] -= rate * ((warmth * mean[at]) / (Math.sqrt(square[at]) + 1e-8) + pull);
      }
    }
  }
  return model;
}

const projects = projectsIn(join(import.meta.dir, "bearing-examples"));
const examples = projects.flatMap(examplesIn);
const { attention, links } = fit(examples);
await Bun.write(OUTPUT, Float16Array.from([...attention, ...links]));
const notes = projects.reduce((sum, project) => sum + project.notes.size, 0);
console.log(`Learnt from ${examples.length} prompts and ${notes} notes in ${projects.length} projects.`);
