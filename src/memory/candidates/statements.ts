// Which sentences of a message state something that should outlast its conversation.
import { dot, encode, VECTOR_LENGTH } from "../../search/meaning.ts";
import type { VectorSource } from "../../search/vector-store.ts";
import { ASKS_TO_KEEP, CUES } from "./cues.ts";
import DIRECTION from "./lasting-direction.json";
import { ownSentences, type Sentence } from "./own-words.ts";

/** From this score a statement is a candidate by itself. */
export const LASTING = 3;
/** From this one, meaning seldom takes a statement below `LASTING`. */
const CERTAIN = 4.5;
/** From this one it is kept, since a repeat or a note that it contradicts would make it one. */
export const POSSIBLE = 1.5;
/** Encoding is slow, and meaning seldom lifts a sentence whose cues give less. */
const WORTH_ENCODING = 0.5;
export const MAX_STATEMENT_LENGTH = 400;
/** Of a message, which beyond this is a paste. */
const MAX_READ_LENGTH = 20_000;
const MAX_IN_MESSAGE = 8;
const MIN_WORDS = 3;
/** With fewer other words, "make a rule of that" says nothing itself. */
const MIN_WORDS_BESIDE_REQUEST = 4;
/** A message of more sentences is mostly the specification of one task, whose "must" and "never" end with it. */
const USUAL_SENTENCES = 12;
const SPECIFICATION = -1.5;
/** For the items under "Rules:" or "Remember these:". */
const INTRODUCED = 2;

/** Openings that carry nothing, and are left out of the statement. */
const LEAD_IN =
  /^(?:(?:also|and|but|so|oh|ok|okay|btw|by the way|again|one more thing|personally|honestly)[,:]?\s+|(?:no|nope|wrong|actually|correction|fyi|note|just so you know)[,:.]\s+)+/i;

export interface Statement {
  /** In the person's words. */
  text: string;
  score: number;
}

function forCues({ bare }: Sentence): string {
  return bare
    .replace(/[A-Z]+(?![a-z])|[A-Z]/g, (capitals) => (capitals === "X" ? capitals : capitals.toLowerCase()))
    .replace(/(?:@|#file:)(?!\S*(?:agents?|claude|gemini|instructions)\.md)\S*\w/g, "X")
    .replace(/['*@]/g, "")
    .replace(/ ?[,;(—–] ?| - /g, ", ")
    .replace(/^\W+/, "")
    .replace(LEAD_IN, (opening) => (/^(?:no|wrong|actually|correction|fyi|just)/.test(opening) ? opening : ""));
}

export function cueScore(sentence: Sentence): number {
  const words = forCues(sentence);
  return CUES.reduce((sum, [weight, cue]) => (cue.test(words) ? sum + weight : sum), 0);
}

function wordCount(text: string): number {
  return text.match(/\S*\w\S*/g)?.length ?? 0;
}

/** In their order, scored by their cues alone. `withMeaning` completes the scores. */
export function statementsIn(message: string): Statement[] {
  const sentences = ownSentences(message.slice(0, MAX_READ_LENGTH)).filter(
    ({ text }) => text.length <= MAX_STATEMENT_LENGTH,
  );
  const found: Statement[] = [];
  let isIntroduced = false;
  for (const [index, sentence] of sentences.entries()) {
    const words = forCues(sentence);
    const own = cueScore(sentence);
    const isRequest = ASKS_TO_KEEP.test(words);
    isIntroduced &&= sentence.isItem;
    let score = own + (isIntroduced ? INTRODUCED : 0) + (sentences.length > USUAL_SENTENCES ? SPECIFICATION : 0);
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
    .map(({ text, score }) => ({ text: text.replace(LEAD_IN, "").replace(/^[a-z]+(?=[ ,'’])/, capitalised), score }));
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
    const meaning = dot(vectorOf.get(statement) ?? [], DIRECTION) / VECTOR_LENGTH;
    const score = Math.round((statement.score + meaning) * 100) / 100;
    // A bare number sounds passing, and is just what contradicts a note.
    return Math.max(score, statement.score) >= POSSIBLE ? { ...statement, score } : [];
  });
}

/** The same for a hook, which encodes only what its cues would just let through, and so seldom loads the encoder. */
export function withMeaningIfDoubtful<S extends Statement>(statements: readonly S[], vectors: VectorSource): S[] {
  const isDoubtful = ({ score }: Statement): boolean => score >= LASTING && score < CERTAIN;
  const others = statements.filter((statement) => statement.score >= POSSIBLE && !isDoubtful(statement));
  return [...withMeaning(statements.filter(isDoubtful), vectors), ...others];
}

/** The preferences, corrections, decisions and standing rules in one message. */
export function lastingStatements(message: string, vectors: VectorSource = (texts) => texts.map(encode)): string[] {
  return withMeaning(statementsIn(message), vectors).flatMap(({ text, score }) => (score >= LASTING ? text : []));
}
