// Works out what the person decided, from the list as they left it.

import { factHash, hashAmong, tagOf } from "../../memory/candidates/identity.ts";
import { inertLine } from "../../text/obsidian.ts";
import { type Checklist, type ChecklistLine, parseEntry } from "./checklist.ts";
import type { Sighting } from "./sources.ts";

export interface Evidence {
  list: Checklist;
  /** Sync-conflict copies of the list. */
  copies: readonly Checklist[];
  /** From earlier runs, by tag. A pending one was reopened in the log. */
  decisions: ReadonlyMap<string, ChecklistLine>;
  /** The text of each fact that the last run listed, by tag. */
  listedTexts: Readonly<Record<string, string>>;
  sightings: readonly Sighting[];
}

export interface DecidedLines {
  /** The line that now stands for each tag, decided or not. */
  lines: Map<string, ChecklistLine>;
  /** The tags whose lines go to the log in this run. */
  logged: Set<string>;
}

/** Whether a line says something new about its fact. A tick always wins; an empty box from an old copy never does. */
function overrules(entry: ChecklistLine, earlier: ChecklistLine, isCurrent: boolean): boolean {
  if (entry.verdict === "approved") return earlier.verdict !== "approved" || (isCurrent && entry.text !== earlier.text);
  if (entry.verdict === "rejected") return earlier.verdict === "pending";
  return isCurrent && entry.tag === undefined && earlier.verdict === "rejected";
}

/** Two undecided lines for one fact become one, with nothing that was written lost. */
function mergeInto(kept: ChecklistLine, other: ChecklistLine): void {
  const wording = factHash(other.text) === factHash(kept.text) ? [] : [`  - Also worded: ${inertLine(other.text)}`];
  kept.notes = [...new Set([...kept.notes, ...wording, ...other.notes])];
}

export function decide({ list, copies, decisions, listedTexts, sightings }: Evidence): DecidedLines {
  const lines = new Map([...decisions].filter(([, { verdict }]) => verdict !== "pending"));
  const logged = new Set<string>();
  const deleted: string[] = [];
  for (const source of [list, ...copies]) {
    const present = new Set<string>();
    // Tagged lines first: they keep their tags when a hand-added line would hash the same.
    for (const entry of source.entries.toSorted((a, b) => Number(!a.tag) - Number(!b.tag))) {
      const tag = entry.tag ?? tagOf(hashAmong(entry.text, lines));
      const earlier = lines.get(tag);
      present.add(tag);
      if (!earlier || overrules(entry, earlier, source === list)) {
        lines.set(tag, { ...entry, line: entry.tag ? entry.line : `${entry.line.trimEnd()} \`#${tag}\`` });
        if (earlier || entry.verdict !== "pending") logged.add(tag);
      } else if (earlier.verdict === "pending") mergeInto(earlier, entry);
    }
    for (const tag of source.listed ?? []) if (!present.has(tag)) deleted.push(tag);
  }

  let stated: Map<string, string> | undefined;
  const textOf = (tag: string): string => {
    stated ??= new Map(sightings.toReversed().map(({ text }) => [tagOf(factHash(text)), text]));
    return stated.get(tag) ?? "(no longer in any source)";
  };
  for (const tag of deleted) {
    const earlier = lines.get(tag);
    if (earlier && earlier.verdict !== "pending") continue;
    const text = earlier?.text ?? listedTexts[tag] ?? textOf(tag);
    lines.set(tag, parseEntry(`- [-] ${inertLine(text)} \`#${tag}\``) as ChecklistLine);
    logged.add(tag);
  }
  for (const [tag, entry] of decisions) if (!lines.has(tag)) lines.set(tag, { ...entry, group: "", notes: [] });
  return { lines, logged };
}
