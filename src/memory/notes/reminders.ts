// The notes that a teammate would mention, on hearing a request or on seeing a file or a command in use.
import { basename, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { salience } from "../../search/encoder/pieces.ts";
import { withoutMarks } from "../../search/excerpt.ts";
import { cosineOf, cosinesByPiece, encode, type Vector } from "../../search/meaning.ts";
import { storedVectors } from "../../search/vector-store.ts";
import { countWords, stem, stemsOf } from "../../search/words.ts";
import { oneLine } from "../../text/markdown.ts";
import { foundLine } from "./format.ts";
import NEED from "./need-direction.json";
import { type NoteEntry, readVault, type VaultView } from "./view.ts";

/** A longer note is given by its matching part, or its start. */
const WHOLE_LENGTH = 500;
const CANDIDATES = 12;
/** The fit that brings up a note. scripts/reminder-quality.ts chooses it. */
export const ENOUGH = 0.395;
/** A second note needs this much more. */
const SECOND_NOTE_STEP = 0.125;
/** Each step of this much in cosine multiplies a note's share of a vote by e. */
const VOTE_STEP = 0.06;
/** Any note may be this near by chance. Blanks at this cosine fill the ballot, so a lone note has rivals too. */
const CHANCE_COSINE = 0.2;
/** A rival counts as no nearer than this, or many notes on one subject would hide each other. */
const MAX_RIVAL_COSINE = 0.35;
/** What one telling word that no other candidate has adds to the fit. */
const WORD_CREDIT = 0.15;
const MAX_CREDITED_WORDS = 2;
/** Without a vector, this much stands in for the votes when a note holds every word of the prompt. */
const COVERAGE_CREDIT = 0.3;
const NEED_WEIGHT = 1.5;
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

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/**
 * Each word piece of a prompt divides one vote among the notes, by its `cosines` with them. Gives each note's share of
 * all votes. One word in common can give two texts a high cosine, but it wins only its own vote.
 */
export function voteShares(cosines: readonly (readonly number[])[]): number[] {
  const pull = (cosine: number): number => Math.exp(cosine / VOTE_STEP);
  const shares: number[] = [];
  for (const ofPiece of cosines) {
    const asRivals = ofPiece.map((cosine) => pull(Math.min(cosine, MAX_RIVAL_COSINE)));
    const ballot = sum(asRivals) + (CANDIDATES + 1 - ofPiece.length) * pull(CHANCE_COSINE);
    ofPiece.forEach((cosine, at) => {
      const others = ballot - (asRivals[at] as number);
      shares[at] = (shares[at] ?? 0) + pull(cosine) / (pull(cosine) + others) / cosines.length;
    });
  }
  return shares;
}

/** For each candidate: its share of the votes, and credit for the prompt's words that few others hold. */
function fitsOf(prompt: string, candidates: readonly { stems: Set<string>; vector: Vector | undefined }[]): number[] {
  const weights = new Map(Array.from(countWords(prompt).keys(), (word) => [stem(word), salience(word)]));
  const words = Array.from(weights, ([word, weight]) => {
    return { word, weight, holders: candidates.filter(({ stems }) => stems.has(word)).length };
  });
  const total = Math.max(sum([...weights.values()]), 2);
  const vectors = candidates.flatMap(({ vector }) => (vector ? [vector] : []));
  const shares = voteShares(cosinesByPiece(prompt, vectors));
  return candidates.map(({ stems, vector }) => {
    const shared = words.filter(({ word }) => stems.has(word));
    const coverage = sum(shared.map(({ weight }) => weight)) / total;
    const distinctive = sum(shared.map(({ weight, holders }) => weight / holders));
    const closeness = vector ? (shares[vectors.indexOf(vector)] ?? 0) : COVERAGE_CREDIT * coverage;
    return closeness + WORD_CREDIT * Math.min(distinctive, MAX_CREDITED_WORDS);
  });
}

/** The notes nearest to a prompt, best fit first. */
export function rankByFit(prompt: string, view: VaultView, ctx: Context): FittedNote[] {
  const vectors = storedVectors(ctx, "hook", "notes");
  // Even a far note is a rival.
  const found = view.nearest(prompt, { limit: CANDIDATES, notesOnly: true, vectors, close: -1 });
  if (found.length === 0) return [];
  const candidates = found.map(({ entry, vector }) => ({
    stems: stemsOf([entry.title, entry.summary, ...entry.tags, view.body(entry).slice(0, 2 * WHOLE_LENGTH)].join("\n")),
    vector,
  }));
  const fits = fitsOf(prompt, candidates);
  return found.map((one, at) => ({ ...one, fit: fits[at] ?? 0 })).sort((a, b) => b.fit - a.fit);
}

/**
 * What a prompt's fits are multiplied by: below 1 for a chore such as a rename, and above for the kind of request that
 * notes are written for. `direction` leads from the one kind to the other, and scripts/reminder-quality.ts finds it.
 */
export function needOf(prompt: Vector, direction: Vector = Int8Array.from(NEED)): number {
  return 1 + NEED_WEIGHT * (cosineOf(prompt, direction) ?? 0);
}

export function worthMentioning(ranked: readonly FittedNote[], need: number, enough: number = ENOUGH): FittedNote[] {
  return ranked.slice(0, 2).filter(({ fit }, place) => fit * need >= enough + place * SECOND_NOTE_STEP);
}

/** Best first, less those whose paths were `given`. */
export function notesForPrompt(prompt: string, given: readonly string[], ctx: Context): Reminder[] {
  const read = (view: VaultView): Reminder[] => {
    const ranked = rankByFit(prompt, view, ctx);
    if (ranked.length === 0) return [];
    return worthMentioning(ranked, needOf(encode(prompt)))
      .filter(({ entry }) => !given.includes(entry.path))
      .map(({ entry, excerpt }) => reminderOf(entry, view, excerpt));
  };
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
