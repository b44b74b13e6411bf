// The notes that a teammate would mention, on hearing a request or on seeing a file or a command in use.
import { basename, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { withoutMarks } from "../../search/excerpt.ts";
import { pieceStates } from "../../search/meaning.ts";
import { storedVectors } from "../../search/vector-store.ts";
import { stemsOf } from "../../search/words.ts";
import { oneLine } from "../../text/markdown.ts";
import { calledFor, chancesOf, gistOf, oddsOf, type SharedWords, sharedWords, storedModel } from "./bearing.ts";
import { foundLine } from "./format.ts";
import { type NearNote, type NoteEntry, readVault, type VaultView } from "./view.ts";

/** A longer note is given by its matching part, or its start. */
const WHOLE_LENGTH = 500;
const CANDIDATES = 12;
/** The fit that brings up a note. spec/search.md says how it was chosen. */
export const ENOUGH = 0.45;
/** A second note needs this much more. */
const SECOND_NOTE_STEP = 0.125;
/** Without a vector, a note is just enough with this many points: two for all the words, and one for each distinctive one. */
const ENOUGH_POINTS = 2.6;
const MAX_PER_USE = 3;
/** After these, the next word still says which command it is. */
const RUNNERS = ["run", "exec", "-m", "compose", "x"];

export interface Reminder {
  path: string;
  /** One line, with the note's id. */
  text: string;
}

export interface FittedNote extends NearNote {
  fit: number;
}

function reminderOf(entry: NoteEntry, view: VaultView, part?: () => string): Reminder {
  const body = view.body(entry);
  const excerpt = part && body.length > WHOLE_LENGTH ? part() : oneLine(body, WHOLE_LENGTH);
  return { path: entry.path, text: foundLine({ ...entry, excerpt }, withoutMarks).slice(2) };
}

function fitByWords({ coverage, distinctive }: SharedWords): number {
  return (ENOUGH * (2 * coverage + distinctive)) / ENOUGH_POINTS;
}

function fitsOf(prompt: string, notes: readonly NearNote[], view: VaultView): number[] {
  const stemsIn = ({ entry }: NearNote): Set<string> =>
    stemsOf([entry.title, entry.summary, ...entry.tags, view.body(entry).slice(0, 2 * WHOLE_LENGTH)].join("\n"));
  const shared = sharedWords(prompt, notes.map(stemsIn));
  const vectors = notes.map(({ vector }) => vector);
  if (!vectors.some(Boolean)) return shared.map(fitByWords);
  const model = storedModel();
  const wanted = calledFor(gistOf(pieceStates(prompt), model), model);
  const odds = shared.map((words, at) => (vectors[at] ? oddsOf(vectors[at], wanted, words) : 0));
  const chances = chancesOf(odds, view.count());
  return shared.map((words, at) => (vectors[at] ? (chances[at] as number) : fitByWords(words)));
}

/** The notes nearest to a prompt, best fit first. */
export function rankByFit(prompt: string, view: VaultView, ctx: Context): FittedNote[] {
  const vectors = storedVectors(ctx, "hook", "notes");
  // Even a far note is a rival.
  const found = view.nearest(prompt, { limit: CANDIDATES, notesOnly: true, vectors, close: -1 });
  if (found.length === 0) return [];
  const fits = fitsOf(prompt, found, view);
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
