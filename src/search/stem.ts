import { stemmer } from "stemmer";

const MAX_STEMMED_LENGTH = 40;
/** Keeps a long-running server's memory flat. */
const MAX_REMEMBERED_STEMS = 50_000;

const stems = new Map<string, string>();

/** Porter's stem of a lower-case word, as in the full-text index. */
export function stem(word: string): string {
  let found = stems.get(word);
  if (found === undefined) {
    if (stems.size >= MAX_REMEMBERED_STEMS) stems.clear();
    found = word.length > MAX_STEMMED_LENGTH ? word : stemmer(word);
    stems.set(word, found);
  }
  return found;
}
