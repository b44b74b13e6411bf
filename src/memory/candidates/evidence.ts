// What a sentence shows of being lasting, as numbers for the model to weigh.
import { CUES } from "./cues.ts";
import type { Sentence } from "./own-words.ts";

/** A message of more sentences is mostly the specification of one task, whose "must" and "never" end with it. */
const USUAL_SENTENCES = 12;

/** Openings that carry nothing, and are left out of the statement. */
export const LEAD_IN =
  /^(?:(?:also|and|but|so|oh|ok|okay|btw|by the way|again|one more thing|personally|honestly)[,:]?\s+|(?:no|nope|wrong|actually|correction|fyi|note|just so you know)[,:.]\s+)+/i;

type Trait = readonly [weight: number, holds: (sentence: Sentence, all: readonly Sentence[]) => boolean];

/** What the cues cannot see: emphasis in capitals, a name or quotation, and the sentence's place. */
const TRAITS: readonly Trait[] = [
  [0, ({ bare }) => /\b(?!API|URL|JSON|README|TODO|CSS|HTML)[A-Z]{3,}\b/.test(bare)],
  [0, ({ bare }) => /\bX\b/.test(bare)],
  [0, ({ isItem }) => isItem],
  [-1.5, (_, all) => all.length > USUAL_SENTENCES],
];

export const STARTING_WEIGHTS: readonly number[] = [...CUES, ...TRAITS].map(([weight]) => weight);

export interface Evidence extends Sentence {
  /** As the cues see it. */
  words: string;
  /** In the order of `STARTING_WEIGHTS`. */
  values: number[];
}

export function wordCount(text: string): number {
  return text.match(/\S*\w\S*/g)?.length ?? 0;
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

/** For the sentences of one message. */
export function evidenceIn(sentences: readonly Sentence[]): Evidence[] {
  return sentences.map((sentence) => {
    const words = forCues(sentence);
    const signs = [...CUES.map(([, cue]) => cue.test(words)), ...TRAITS.map(([, holds]) => holds(sentence, sentences))];
    return { ...sentence, words, values: signs.map(Number) };
  });
}
