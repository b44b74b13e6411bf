import type { Suggestion } from "../../memory/suggestion-log/store.ts";
import { isStopWord } from "../../search/words.ts";

/** What any recommendation says, whatever it recommends. */
const BOILERPLATE =
  /^(?:all|based|command|consider|context|first|next|perseus|recommend(?:ed)?|second|see|skill|steps?|task|tool|use)$/;

/** What a response recommends, as sorted lower-case words and backticked spans. */
export function responseTokens(response: string = ""): string[] {
  const text = response.toLowerCase();
  const spans = (text.match(/`[^`]+`/g) ?? []).map((span) => span.slice(1, -1).trim());
  const words = text.match(/[a-z0-9][a-z0-9_./-]+/g) ?? [];
  return [
    ...new Set([
      ...spans.filter(({ length }) => length >= 2 && length <= 60),
      ...words.filter((word) => word.length >= 3 && word.length <= 39 && !isStopWord(word) && !BOILERPLATE.test(word)),
    ]),
  ].sort();
}

/** What the user went with: their own choice, else the response. */
export function followed(entry: Suggestion): string | undefined {
  return entry.choice ?? entry.response;
}

/** The kind in one of our own `kind:name` answers is left out: "script" would stand for every script. */
export function entryTokens(entry: Suggestion): string[] {
  const answer = followed(entry) ?? "";
  return responseTokens(entry.approaches.includes(answer) ? answer.slice(answer.indexOf(":") + 1) : answer);
}
