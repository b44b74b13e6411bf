// What the labelled entries of the suggestion log, and the uses in conversations, say about the catalogue.

import type { Suggestion } from "../../memory/suggestion-log/store.ts";
import type { Example } from "../../search/ranker-catalogue.ts";
import { stemsOf } from "../../search/words.ts";
import type { CatalogueEntry } from "../catalogue/store.ts";
import { outcomeWeight } from "./hints.ts";
import type { RequestUse } from "./uses.ts";

/** Ranking reads no more of a task than this. */
export const MAX_TASK_LENGTH = 20_000;

/** `skill:name`, a name in backticks or bold, "name skill", or a name of several parts. */
const MENTION =
  /\b((?:skill|agent|command|script|mcp):[\w./-]*\w)|[`*]([\w./-]{1,128})[`*]|\b([\w./-]{1,128})(?= skill\b)|\b(\w+(?:[/-]\w+)+)/g;

export interface Lesson extends Example {
  /** A person's label that its outcome does not put in doubt, or a use that we did not cause. The others count half. */
  firm: boolean;
  /** A person gave it. */
  given: boolean;
  time: number;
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
    const isGiven = accepted !== undefined;
    const time = Date.parse(suggestion.timestamp) || 0;
    const learn = (document: number | undefined, isRight: boolean, firm: boolean): void => {
      if (document === undefined) return;
      // Another project's `test` script is not this one's.
      if (entries[document]?.scope === "project" && !isOwn(suggestion)) return;
      lessons.push({ document, text, accepted: isRight, firm, given: isGiven, time });
    };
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

/** Assistants differ in which of a skill and a command they call by which name, and in how they spell a server's tools. */
function documentUsed(
  { kind, name }: RequestUse,
  spellings: Map<string, number>,
  servers: [string, number][],
): number | undefined {
  if (kind === "mcp") return servers.find(([server]) => `${toolSpelling(name)}_`.startsWith(`${server}_`))?.[1];
  const tried = kind === "agent" ? [`agent:${name}`] : [`${kind}:${name}`, `/${name}`, `skill:${name}`];
  return tried.map((spelling) => spellings.get(spelling)).find((document) => document !== undefined);
}

function toolSpelling(name: string): string {
  return name.toLowerCase().replace(/[^a-z0-9]+/g, "_");
}

function gistOf(task: string): string {
  return [...stemsOf(task)].sort().join(" ");
}

/** Adds what was used, in order of time, so that an index can resume. A task that a person has judged learns no more. */
export function withUses(labels: Lesson[], uses: readonly RequestUse[], entries: readonly CatalogueEntry[]): Lesson[] {
  if (uses.length === 0) return labels;
  const spellings = spellingsOf(entries);
  const servers = entries
    .flatMap(({ kind, name }, index): [string, number][] => (kind === "mcp" ? [[toolSpelling(name), index]] : []))
    .sort(([a], [b]) => b.length - a.length);
  const judged = new Set(labels.filter(({ given }) => given).map(({ text }) => gistOf(text)));
  const lessons = uses.flatMap((use): Lesson[] => {
    const document = documentUsed(use, spellings, servers);
    if (document === undefined || (judged.size > 0 && judged.has(gistOf(use.task)))) return [];
    return [{ document, text: use.task, accepted: true, firm: !use.hinted, given: false, time: use.time }];
  });
  return [...labels, ...lessons].sort((a, b) => a.time - b.time);
}
