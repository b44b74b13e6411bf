import { countWords } from "../../search/words.ts";

/** Something worth offering as a skill. Its text is masked. */
export interface Procedure {
  kind: "howto" | "repeat";
  name: string;
  /** Stays the same when it is mined again under another name. */
  identity: string;
  description: string;
  trigger: string;
  /** Markdown, one item each. */
  steps: string[];
  pitfalls: string[];
  /** Ids of conversations, each once. */
  sessions: string[];
}

const MAX_NAME_WORDS = 4;
const FILLER =
  /^(?:please|pls|let|lets|now|ok|okay|yes|go|ahead|again|thanks|just|need|want|steps?|new|redacted|value)$/;

/** The lower-case words that say what a text is about, each once. */
export function topicWords(text: string): string[] {
  const words = countWords(text.replace(/\[REDACTED[^\]]*\]/g, "").toLowerCase());
  return [...words.keys()].filter((word) => /^[a-z][a-z0-9]{1,13}$/.test(word) && !FILLER.test(word));
}

export function nameFrom(words: readonly string[]): string {
  return words.slice(0, MAX_NAME_WORDS).join("-");
}
