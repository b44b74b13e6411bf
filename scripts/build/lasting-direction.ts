// Derives the direction in the encoder's space that tells lasting sentences from passing ones, beside what the cues say.
//   bun scripts/build/lasting-direction.ts DIR      DIR/OWNER+NAME/repo is a git directory of each listed repository
// lasting-labels.json points at messages in conversations that their authors published with SpecStory. They are
// model-labelled, and none is copied here. Run it again after a change to the cues or the encoder.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ownSentences } from "../../src/memory/candidates/own-words.ts";
import { cueScore } from "../../src/memory/candidates/statements.ts";
import { DIMENSIONS } from "../../src/search/encoder/layout.ts";
import { dot, encode, VECTOR_LENGTH } from "../../src/search/meaning.ts";
import labels from "./lasting-labels.json";

const WRITTEN = ["lasting-examples.txt", "../../test/fixtures/archive-review/statements-development.txt"];
const OUTPUT = join(import.meta.dir, "../../src/memory/candidates/lasting-direction.json");
/** A message of more sentences was mostly not typed. */
const MAX_SENTENCES = 14;
const WEIGHTS = { written: 1, lasting: 2, passing: 0.3 };
const [STEPS, RATE, MOMENTUM, PENALTY] = [70, 25, 0.85, 1];

interface Example {
  vector: Float32Array;
  cues: number;
  isLasting: boolean;
  weight: number;
}

function examplesIn(message: string, isLasting: boolean, weight: number): Example[] {
  const sentences = ownSentences(message).filter(({ text }) => /^(?=\S+ \S+ \S).{0,399}[^:]$/.test(text));
  const scored = sentences.map((sentence) => ({ text: sentence.text, cues: cueScore(sentence) }));
  // A label is of a whole message, and is taken to mean its most likely sentence.
  const used = isLasting ? scored.sort((a, b) => b.cues - a.cues).slice(0, 1) : scored;
  return (sentences.length > MAX_SENTENCES ? [] : used)
    .map(({ text, cues }) => ({
      vector: Float32Array.from(encode(text), (x) => x / VECTOR_LENGTH),
      cues,
      isLasting,
      weight,
    }))
    .filter(({ vector }) => vector.length > 0);
}

/** The person's messages in every version of a saved conversation, by the digest that the labels use. */
function publishedMessages(gitDir: string, commit: string): Map<string, string> {
  const git = (words: string[], input = ""): string =>
    Bun.spawnSync(["git", "--git-dir", gitDir, ...words], { stdin: Buffer.from(input) }).stdout.toString();
  const changes = git(["log", "-300", "--raw", "--no-abbrev", "--format=", commit, "--", ".specstory/history"]);
  const blobs = new Set(Array.from(changes.matchAll(/ (\w{40}) [AMR]\d*\t/g), ([, blob]) => blob));
  const saved = git(["cat-file", "--batch=_**Agent**_"], [...blobs].join("\n")).replaceAll("\r\n", "\n");
  const turns = saved
    .split(/^(?=_\*\*(?:User|Agent|Assistant)\b.*\*\*_)/m)
    .filter((turn) => turn.startsWith("_**User"));
  const messages = turns.map((turn) =>
    turn
      .replace(/^.*\n/, "")
      .replace(/(?:\n+---)*\s*$/, "")
      .trim(),
  );
  return new Map(messages.map((message) => [Bun.SHA1.hash(message, "hex").slice(0, 6), message]));
}

/** Logistic regression, in which the cues' score is a fixed term. */
function fit(examples: readonly Example[]): { direction: Float32Array; bias: number } {
  const [direction, velocity] = [new Float32Array(DIMENSIONS), new Float32Array(DIMENSIONS)];
  const total = examples.reduce((sum, { weight }) => sum + weight, 0);
  let [bias, biasVelocity] = [-2, 0];
  for (let step = 0; step < STEPS; step++) {
    const slope = direction.map((value) => PENALTY * value);
    let biasSlope = 0;
    for (const { vector, cues, isLasting, weight } of examples) {
      const error =
        weight * (1 / (1 + Math.exp(-dot(vector, direction) - Math.min(5, cues) - bias)) - Number(isLasting));
      for (let i = 0; i < DIMENSIONS; i++) slope[i] = (slope[i] as number) + error * (vector[i] as number);
      biasSlope += error;
    }
    velocity.set(velocity.map((value, i) => MOMENTUM * value - (RATE * (slope[i] as number)) / total));
    direction.set(direction.map((value, i) => value + (velocity[i] as number)));
    biasVelocity = MOMENTUM * biasVelocity - biasSlope / total;
    bias += biasVelocity;
  }
  return { direction, bias };
}

const [clones] = process.argv.slice(2);
if (!clones) throw new Error("Usage: bun scripts/build/lasting-direction.ts DIR");
const examples = WRITTEN.flatMap(
  (name) => readFileSync(join(import.meta.dir, name), "utf8").match(/^[+-] .*/gm) ?? [],
).flatMap((line) => examplesIn(line.slice(2), line.startsWith("+"), WEIGHTS.written));
for (const { repository, commit, ...digests } of labels) {
  const messages = publishedMessages(join(clones, repository.replace("/", "+"), "repo"), commit);
  for (const kind of ["lasting", "passing"] as const) {
    for (const digest of digests[kind].match(/.{6}/g) ?? []) {
      const message = messages.get(digest);
      if (message === undefined) console.error(`${repository} has no message ${digest}`);
      else examples.push(...examplesIn(message.slice(0, 20_000), kind === "lasting", WEIGHTS[kind]));
    }
  }
}
const { direction, bias } = fit(examples);
await Bun.write(OUTPUT, `${JSON.stringify(Array.from(direction, (value) => Math.round(value * 100) / 100))}\n`);
console.log(`${examples.length} sentences. The odds are even at a score of ${(-bias).toFixed(1)}.`);
