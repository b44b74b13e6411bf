// Which sentences of a message state something that should outlast its conversation.

import { dot, encode, VECTOR_LENGTH } from "../../search/meaning.ts";
import type { VectorSource } from "../../search/vector-store.ts";
import { rounded } from "../../text/scalars.ts";
import { ASKS_TO_KEEP } from "./cues.ts";
import { type Evidence, evidenceIn, LEAD_IN, wordCount } from "./evidence.ts";
import MODEL from "./lasting-model.json";
import { ownSentences } from "./own-words.ts";

/** From this score a statement is a candidate by itself. */
export const LASTING = 3;
/** From this one, meaning seldom takes a statement below `LASTING`. */
const CERTAIN = 4;
/** Below this one, it seldom lifts a statement to there. */
export const HOPEFUL = 2;
/** From this one it is kept, since a repeat or a note that it contradicts would make it one. */
export const POSSIBLE = 1.5;
/** Encoding is slow, and meaning seldom lifts a sentence whose cues give less. */
const WORTH_ENCODING = 1;
export const MAX_STATEMENT_LENGTH = 400;
/** Of a message, which beyond this is a paste. */
const MAX_READ_LENGTH = 20_000;
const MAX_IN_MESSAGE = 8;
const MIN_WORDS = 3;
/** With fewer other words, "make a rule of that" says nothing itself. */
const MIN_WORDS_BESIDE_REQUEST = 4;
/** For the items under "Rules:" or "Remember these:". */
const INTRODUCED = 2;

export interface Statement {
  /** In the person's words. */
  text: string;
  score: number;
}

export function sentencesToWeigh(message: string): Evidence[] {
  return evidenceIn(
    ownSentences(message.slice(0, MAX_READ_LENGTH)).filter(({ text }) => text.length <= MAX_STATEMENT_LENGTH),
  );
}

/** In their order, scored without the encoder. `withMeaning` completes the scores. */
export function statementsIn(message: string): Statement[] {
  const sentences = sentencesToWeigh(message);
  const found: Statement[] = [];
  let isIntroduced = false;
  for (const [index, sentence] of sentences.entries()) {
    const { words, values } = sentence;
    const own = MODEL.bias + dot(values, MODEL.weights);
    const isRequest = ASKS_TO_KEEP.test(words);
    isIntroduced &&= sentence.isItem;
    let score = own + (isIntroduced ? INTRODUCED : 0);
    let { text } = sentence;
    if (sentences[index + 1]?.isItem && !sentence.isItem) isIntroduced = own >= LASTING;
    if (text.endsWith(":")) continue;
    const earlier = sentences[index - 1]?.text;
    if (isRequest && wordCount(words.replace(ASKS_TO_KEEP, "")) < MIN_WORDS_BESIDE_REQUEST) {
      if (!earlier) continue;
      if (found.at(-1)?.text === earlier) score = Math.max(score, found.pop()?.score ?? 0);
      text = `${earlier} ${text}`;
    }
    if (score >= WORTH_ENCODING && wordCount(text) >= MIN_WORDS) found.push({ text, score });
  }
  const best = new Set(found.toSorted((a, b) => b.score - a.score).slice(0, MAX_IN_MESSAGE));
  return found
    .filter((statement) => best.has(statement))
    .map(({ text, score }) => ({
      text: text.replace(LEAD_IN, "").replace(/^[a-z]+(?=[ ,'’])/, capitalised),
      score: rounded(score, 2),
    }));
}

function capitalised(word: string): string {
  return word.charAt(0).toUpperCase() + word.slice(1);
}

/** Adds to each score how lasting its text sounds, where `vectors` has time for that, and gives those worth keeping. */
export function withMeaning<S extends Statement>(statements: readonly S[], vectors: VectorSource): S[] {
  const likeliest = statements.toSorted((a, b) => b.score - a.score);
  const encoded = vectors(likeliest.map(({ text }) => text));
  const vectorOf = new Map(likeliest.map((statement, at) => [statement, encoded[at]]));
  return statements.flatMap((statement) => {
    const vector = vectorOf.get(statement);
    const meaning = vector?.length ? dot(vector, MODEL.direction) / VECTOR_LENGTH - MODEL.usualMeaning : 0;
    const score = rounded(statement.score + meaning, 2);
    // A bare number sounds passing, and is just what contradicts a note.
    return Math.max(score, statement.score) >= POSSIBLE ? { ...statement, score } : [];
  });
}

/** The same for a hook, which encodes only what scores `from` there and is not certain, and so seldom loads the encoder. */
export function withMeaningIfDoubtful<S extends Statement>(
  statements: readonly S[],
  vectors: VectorSource,
  from: number = LASTING,
): S[] {
  const isDoubtful = ({ score }: Statement): boolean => score >= from && score < CERTAIN;
  const others = statements.filter((statement) => statement.score >= POSSIBLE && !isDoubtful(statement));
  return [...others, ...withMeaning(statements.filter(isDoubtful), vectors)];
}

/** The preferences, corrections, decisions and standing rules in one message. */
export function lastingStatements(message: string, vectors: VectorSource = (texts) => texts.map(encode)): string[] {
  return withMeaning(statementsIn(message), vectors).flatMap(({ text, score }) => (score >= LASTING ? text : []));
}
