// The notes that a teammate would mention, on hearing a request or on seeing a file or a command in use.
import { basename, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { salience } from "../../search/encoder/pieces.ts";
import { withoutMarks } from "../../search/excerpt.ts";
import { storedVectors } from "../../search/vector-store.ts";
import { countWords, stem, stemsOf } from "../../search/words.ts";
import { oneLine } from "../../text/markdown.ts";
import { foundLine } from "./format.ts";
import { type NoteEntry, readVault, type VaultView } from "./view.ts";

/** A longer note is given by its matching part, or its start. */
const WHOLE_LENGTH = 500;
const CANDIDATES = 12;
/** The fit that brings up a note. scripts/reminder-quality.ts chooses it. */
export const ENOUGH = 0.395;
/** A second note needs this much more. */
const SECOND_NOTE_STEP = 0.125;
/** The notes after the nearest, which show how near a prompt is to the project as a whole. */
const RIVALS = 4;
/** Any note may be this near by chance. The upper bound keeps many notes on one subject from hiding each other. */
const RIVAL_COSINES = { least: 0.15, most: 0.4 };
const RIVAL_WEIGHT = 0.75;
/** What one telling word that no other candidate has adds to the cosine. */
const WORD_CREDIT = 0.1;
const MAX_CREDITED_WORDS = 3;
/** A prompt with more words than this shares some with any note, so each counts for less. */
const USUAL_WORDS = 12;
/** Without a cosine, this much stands in for it when a note holds every word of the prompt. */
const COVERAGE_CREDIT = 0.4;
const MAX_PER_USE = 3;
/** After these, the next word still says which command it is. */
const RUNNERS = ["run", "exec", "-m", "compose", "x"];

export interface Reminder {
  path: string;
  /** One line, with the note's id. */
  text: string;
}

export interface FittedNote {
  entry: NoteEntry;
  fit: number;
  excerpt(): string;
}

function reminderOf(entry: NoteEntry, view: VaultView, part?: () => string): Reminder {
  const body = view.body(entry);
  const excerpt = part && body.length > WHOLE_LENGTH ? part() : oneLine(body, WHOLE_LENGTH);
  return { path: entry.path, text: foundLine({ ...entry, excerpt }, withoutMarks).slice(2) };
}

/** How much of a cosine tells only that the prompt speaks the project's language. */
function backgroundOf(cosines: readonly number[]): number {
  const { least, most } = RIVAL_COSINES;
  const rivals = cosines.toSorted((a, b) => b - a).slice(1, 1 + RIVALS);
  const excess = rivals.reduce((sum, cosine) => sum + Math.max(0, Math.min(cosine, most) - least), 0);
  return (RIVAL_WEIGHT * excess) / RIVALS;
}

/** For each candidate: its cosine above the background, and credit for the prompt's words that few others hold. */
export function fitsOf(prompt: string, candidates: readonly { text: string; cosine?: number }[]): number[] {
  const weights = new Map(Array.from(countWords(prompt).keys(), (word) => [stem(word), salience(word) ** 2]));
  const total = weights.values().reduce((sum, weight) => sum + weight, 0);
  const stems = candidates.map(({ text }) => stemsOf(text));
  const damping = Math.min(1, Math.sqrt(USUAL_WORDS / weights.size));
  const background = backgroundOf(candidates.flatMap(({ cosine }) => cosine ?? []));
  return candidates.map(({ cosine }, at) => {
    let [shared, distinctive] = [0, 0];
    for (const [word, weight] of weights) {
      if (!stems[at]?.has(word)) continue;
      shared += weight;
      distinctive += weight / Math.sqrt(stems.filter((other) => other.has(word)).length);
    }
    const closeness = cosine === undefined ? (COVERAGE_CREDIT * shared) / Math.max(total, 2) : cosine - background;
    return closeness + WORD_CREDIT * Math.min(distinctive * damping, MAX_CREDITED_WORDS);
  });
}

/** The notes nearest to a prompt, best fit first. */
export function rankByFit(prompt: string, view: VaultView, ctx: Context): FittedNote[] {
  const vectors = storedVectors(ctx, "hook", "notes");
  const found = view.nearest(prompt, { limit: CANDIDATES, notesOnly: true, vectors });
  const candidates = found.map(({ entry, cosine }) => ({
    text: [entry.title, entry.summary, ...entry.tags, view.body(entry).slice(0, 2 * WHOLE_LENGTH)].join("\n"),
    cosine,
  }));
  const fits = fitsOf(prompt, candidates);
  return found.map((one, at) => ({ ...one, fit: fits[at] ?? 0 })).sort((a, b) => b.fit - a.fit);
}

export function worthMentioning(ranked: readonly FittedNote[], enough: number = ENOUGH): FittedNote[] {
  return ranked.slice(0, 2).filter(({ fit }, place) => fit >= enough + place * SECOND_NOTE_STEP);
}

/** Best first, less those whose paths were `given`. */
export function notesForPrompt(prompt: string, given: readonly string[], ctx: Context): Reminder[] {
  const read = (view: VaultView): Reminder[] =>
    worthMentioning(rankByFit(prompt, view, ctx))
      .filter(({ entry }) => !given.includes(entry.path))
      .map(({ entry, excerpt }) => reminderOf(entry, view, excerpt));
  return readVault(ctx, read) ?? [];
}

/** The program and its subcommand, with a space at each end. */
function headOf(command: string): string {
  const words = command.trim().split(/\s+/);
  return ` ${words.slice(0, RUNNERS.includes(words[1] ?? "") ? 3 : 2).join(" ")} `;
}

/** Those that cite one of the absolute `paths`, or a command among the `words` of a command line. */
export function notesForUse(
  { paths, words }: { paths: readonly string[]; words: readonly string[] },
  given: readonly string[],
  ctx: Context,
): Reminder[] {
  const line = ` ${words.join(" ")} `;
  const read = (view: VaultView): Reminder[] =>
    view
      .naming([...paths.map((path) => `${basename(path)}"`), ...words.map((word) => `"${word} `)])
      .filter(({ path, stale }) => !stale && !given.includes(path))
      .filter(
        ({ root, cited, commands }) =>
          cited.some((path) => root && paths.includes(join(root, path))) ||
          commands.some((command) => line.includes(headOf(command))),
      )
      .slice(0, MAX_PER_USE)
      .map((entry) => reminderOf(entry, view));
  return readVault(ctx, read) ?? [];
}
