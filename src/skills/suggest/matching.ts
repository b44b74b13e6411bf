// How entries and tasks are put to the ranker.
import { type Match, rank } from "../../search/ranker.ts";
import type { Catalogue, Field } from "../../search/ranker-catalogue.ts";
import { CONFIDENT } from "../../search/relevance.ts";
import type { IndexedEntry } from "./entry-list.ts";
import { impliedWork } from "./wording.ts";

const CATEGORY_WEIGHT = 0.5;
const OCCASIONS_WEIGHT = 0.3;
/** The share of the way to 1 that a perfect fit for the work that a task implies moves a score. */
const IMPLIED_PULL = 0.35;

type Described = Pick<IndexedEntry, "name" | "description" | "tags" | "category" | "occasions">;

export function documentOf({ name, description, tags, category, occasions = "" }: Described): Field[] {
  return [
    { text: [name, description, ...tags].join(" "), weight: 1 },
    { text: category, weight: CATEGORY_WEIGHT },
    { text: occasions, weight: OCCASIONS_WEIGHT },
  ];
}

/** What the encoder reads of an entry. */
export function meaningText({ name, description, tags }: Described): string {
  return [`${name.replace(/[-_]/g, " ")}:`, description, ...tags].join(" ");
}

/** Best first. With lessons that are not firm, the mean of the rankings without and with them. */
function meanRanking(task: string, taught: readonly Catalogue[]): Match[] {
  const [firm = [], all] = taught.map((catalogue) => rank(catalogue, task));
  if (!all) return firm;
  const firmScores = new Float64Array(firm.length);
  for (const { document, score } of firm) firmScores[document] = score;
  for (const match of all) match.score = (match.score + (firmScores[match.document] as number)) / 2;
  return all.sort((a, b) => b.score - a.score);
}

/** Best first. What fits the work that the task implies moves up. */
export function matchesFor(task: string, taught: readonly Catalogue[]): Match[] {
  const [matches, work] = [meanRanking(task, taught), impliedWork(task)];
  if (!work) return matches;
  const fitting = meanRanking(work, taught).filter(({ score }) => score >= CONFIDENT);
  const fits = new Map(fitting.map(({ document, score }) => [document, score]));
  for (const match of matches) {
    // A verdict against it for this task outweighs the guess.
    const pull = IMPLIED_PULL * (fits.get(match.document) ?? 0) * (1 + Math.min(0, match.precedent));
    match.score += pull * (1 - match.score);
  }
  return matches.sort((a, b) => b.score - a.score);
}
