// What the labelled entries of the suggestion log say about the catalogue.

import type { Suggestion } from "../../memory/suggestion-log/store.ts";
import type { Example } from "../../search/ranker-catalogue.ts";
import type { CatalogueEntry } from "../catalogue/store.ts";
import { outcomeWeight } from "./hints.ts";

/** Ranking reads no more of a task than this. */
export const MAX_TASK_LENGTH = 20_000;

/** `skill:name`, a name in backticks or bold, "name skill", or a name of several parts. */
const MENTION =
  /\b((?:skill|agent|command|script):[\w./-]*\w)|[`*]([\w./-]{1,128})[`*]|\b([\w./-]{1,128})(?= skill\b)|\b(\w+(?:[/-]\w+)+)/g;

export interface Lesson extends Example {
  /** Given by the user, and not put in doubt by its outcome. The others count half. */
  firm: boolean;
}

/** How the log names an approach. */
export function labelOf({ kind, name }: Pick<CatalogueEntry, "kind" | "name">): string {
  return `${kind}:${name}`;
}

/** Every lower-case spelling of each entry, with its index. Of namesakes, the first keeps the bare name. */
function spellingsOf(entries: readonly CatalogueEntry[]): Map<string, number> {
  const spellings = new Map<string, number>();
  entries.forEach((entry, index) => {
    const { kind, name, category, usage } = entry;
    const filed = category ? [`${category}/${name}`, `${kind}:${category}/${name}`] : [];
    for (const spelling of [labelOf(entry), name, usage, ...filed])
      spellings.getOrInsert(spelling.toLowerCase(), index);
  });
  return spellings;
}

/** A model's answer is a ranked list in prose, so its first mention is its recommendation. */
function firstMention(response: string, spellings: Map<string, number>): number | undefined {
  const text = response.trim().toLowerCase();
  if (spellings.has(text)) return spellings.get(text);
  for (const [, label, marked, called, compound] of text.matchAll(MENTION)) {
    const index = spellings.get(label ?? marked ?? called ?? compound ?? "");
    if (index !== undefined) return index;
  }
  return undefined;
}

/** Oldest first, like `labelled`. */
export function lessonsFrom(
  labelled: readonly Suggestion[],
  entries: readonly CatalogueEntry[],
  isOwn: (entry: Suggestion) => boolean,
): Lesson[] {
  const spellings = spellingsOf(entries);
  const lessons: Lesson[] = [];
  for (const suggestion of labelled) {
    const { accepted, inferred, response, approaches, choice } = suggestion;
    const verdict = accepted ?? inferred;
    const text = suggestion.task.slice(0, MAX_TASK_LENGTH);
    if (verdict === undefined || text.trim() === "") continue;
    const learn = (document: number | undefined, isRight: boolean, firm: boolean): void => {
      if (document === undefined) return;
      // Another project's `test` script is not this one's.
      if (entries[document]?.scope === "project" && !isOwn(suggestion)) return;
      lessons.push({ document, text, accepted: isRight, firm });
    };
    const isGiven = accepted !== undefined;
    const offered = firstMention(response ?? approaches[0] ?? "", spellings);
    if (!verdict) {
      learn(offered, false, isGiven);
      continue;
    }
    const chosen = choice === undefined ? offered : spellings.get(choice.toLowerCase());
    const ours = approaches[0] === undefined ? offered : spellings.get(approaches[0].toLowerCase());
    if (choice !== undefined && ours !== chosen) learn(ours, false, isGiven);
    const wentBadly = (outcomeWeight(suggestion) ?? 0) < 0;
    if (isGiven || !wentBadly) learn(chosen, true, isGiven && !wentBadly);
  }
  return lessons;
}
