// Fits the logistic model that tells lasting sentences from passing ones, and measures it on people it has not seen.
//   bun scripts/build/lasting-model.ts DIR      DIR/OWNER+NAME/repo is a git directory of each repository in the labels
// Run it again after a change to the cues, the traits or the encoder.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { STARTING_WEIGHTS, wordCount } from "../../src/memory/candidates/evidence.ts";
import { LASTING, sentencesToWeigh } from "../../src/memory/candidates/statements.ts";
import { DIMENSIONS } from "../../src/search/encoder/layout.ts";
import { dot, encode, VECTOR_LENGTH } from "../../src/search/meaning.ts";
import { type LabelledMessage, labelledMessages } from "./lasting-messages.ts";

const WRITTEN = ["lasting-examples.txt", "../../test/fixtures/archive-review/statements-development.txt"];
const OUTPUT = join(import.meta.dir, "../../src/memory/candidates/lasting-model.json");
const WEIGHTS = { written: 0.4, lasting: 1.5, passing: 0.6 };
/** An owner with more messages counts for less with each. */
const USUAL_MESSAGES = 250;
/** A sentence that starts lower is not worth encoding. */
const HOPELESS = -2;
const FOLDS = 4;
/** The threshold is the lowest that keeps this precision on unseen owners. */
const PRECISION = 0.7;
const [STEPS, RATE] = [80, 0.1];
/** The weights, the direction in the encoder's space, and last the bias. */
const START = Float32Array.from([...STARTING_WEIGHTS, ...new Array(DIMENSIONS).fill(0), -LASTING]);
/** How firmly each is drawn back to its start. */
const PULL = START.map((_, at) => (at < STARTING_WEIGHTS.length ? 2 : at < START.length - 1 ? 0.7 : 0));

interface Example {
  values: Float32Array;
  isLasting: boolean;
  weight: number;
}

/** The other sentences of a lasting message teach nothing, since they may say the same. */
function examplesIn({ message, isLasting }: Omit<LabelledMessage, "owner">, weight: number): Example[] {
  const sentences = sentencesToWeigh(message);
  const lasting = sentences.filter(({ text }) => isLasting(text)).length;
  return sentences.flatMap(({ text, values }) => {
    if (wordCount(text) < 3 || text.endsWith(":") || dot(values, STARTING_WEIGHTS) <= HOPELESS) return [];
    const vector = encode(text);
    const meaning = Array.from({ length: DIMENSIONS }, (_, at) => (vector[at] ?? 0) / VECTOR_LENGTH);
    return {
      values: Float32Array.from([...values, ...meaning, 1]),
      isLasting: isLasting(text),
      weight: lasting === 0 ? weight : (weight * Number(isLasting(text))) / Math.sqrt(lasting),
    };
  });
}

/** Gradient descent, with steps scaled as in Adam. */
function fit(examples: readonly Example[]): Float32Array {
  const [model, mean, square] = [START.slice(), START.map(() => 0), START.map(() => 0)];
  for (let step = 1; step <= STEPS; step++) {
    const slope = model.map((value, at) => (PULL[at] as number) * (value - (START[at] as number)));
    for (const { values, isLasting, weight } of examples) {
      const error = weight * (1 / (1 + Math.exp(-dot(values, model))) - Number(isLasting));
      for (let at = 0; at < slope.length; at++) slope[at] = (slope[at] as number) + error * (values[at] as number);
    }
    for (const [at, value] of slope.entries()) {
      mean[at] = 0.8 * (mean[at] as number) + 0.2 * value;
      square[at] = 0.95 * (square[at] as number) + 0.05 * value ** 2;
      model[at] = (model[at] as number) - (RATE * (1 - step / STEPS) * mean[at]) / (Math.sqrt(square[at]) + 1e-6);
    }
  }
  return model;
}

const [clones] = process.argv.slice(2);
if (!clones) throw new Error("Usage: bun scripts/build/lasting-model.ts DIR");
const written = WRITTEN.flatMap((name) => readFileSync(join(import.meta.dir, name), "utf8").match(/^[+-] .*/gm) ?? [])
  .map((line) => ({ message: line.slice(2), isLasting: () => line.startsWith("+") }))
  .flatMap((labelled) => examplesIn(labelled, WEIGHTS.written));
const owners = [...Map.groupBy(labelledMessages(clones), ({ owner }) => owner).values()];
const messages = owners
  .sort((a, b) => b.length - a.length)
  .flatMap((own, rank) =>
    own.map((labelled) => {
      const isLasting = sentencesToWeigh(labelled.message).some(({ text }) => labelled.isLasting(text));
      const weight = WEIGHTS[isLasting ? "lasting" : "passing"] * Math.min(1, Math.sqrt(USUAL_MESSAGES / own.length));
      return { fold: rank % FOLDS, isLasting, examples: examplesIn(labelled, weight) };
    }),
  );
const examplesOutside = (left?: number): Example[] => [
  ...written,
  ...messages.flatMap(({ fold, examples }) => (fold === left ? [] : examples)),
];

const partial = Array.from({ length: FOLDS }, (_, fold) => fit(examplesOutside(fold)));
const ranked = messages
  .map(({ fold, isLasting, examples }) => ({
    isLasting,
    score: Math.max(...examples.map(({ values }) => dot(values, partial[fold] as Float32Array))),
  }))
  .sort((a, b) => b.score - a.score);
let [lasting, chosen] = [0, { threshold: 0, caught: 0, picked: 0 }];
for (const [at, { isLasting, score }] of ranked.entries()) {
  lasting += Number(isLasting);
  if (lasting / (at + 1) >= PRECISION) chosen = { threshold: score, caught: lasting, picked: at + 1 };
}

const model = fit(examplesOutside());
const rounded = (value: number): number => Math.round(value * 100) / 100;
const direction = Array.from(model.subarray(STARTING_WEIGHTS.length, -1), rounded);
// A sentence that is not encoded is taken to mean what those near the threshold do.
const near = examplesOutside().filter(({ values }) => Math.abs(dot(values, model) - chosen.threshold) < 1);
const usualMeaning =
  near.reduce((sum, { values }) => sum + dot(direction, values, STARTING_WEIGHTS.length), 0) / near.length;
const stored = {
  bias: rounded((model.at(-1) as number) + usualMeaning + LASTING - chosen.threshold),
  weights: Array.from(model.subarray(0, STARTING_WEIGHTS.length), rounded),
  usualMeaning: rounded(usualMeaning),
  direction,
};
await Bun.write(OUTPUT, `${JSON.stringify(stored)}\n`);
console.log(`${messages.length} messages of ${owners.length} owners, ${lasting} of them lasting. On unseen owners:`);
console.log(`recall ${rounded(chosen.caught / lasting)}, precision ${rounded(chosen.caught / chosen.picked)}`);
