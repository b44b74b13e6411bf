import type { ServiceHealth } from "../../context/probes/services.ts";
import type { Context } from "../../core/context.ts";
import { type Checkpoint, listCheckpoints } from "../../memory/checkpoints/store.ts";
import type { Match } from "../../search/ranker.ts";
import type { Effort } from "../../search/vector-store.ts";
import { warnOnFailure } from "../../system/failure.ts";
import { findProgram } from "../../system/processes.ts";
import { DAY_MS } from "../../text/time.ts";
import { SKILLS } from "../catalogue/settings.ts";
import type { CatalogueEntry } from "../catalogue/store.ts";
import { type Approach, assess, isMoreThanChance, type Situation } from "./approach.ts";
import { combinationOf, type Step } from "./combination.ts";
import type { EntryList } from "./entry-list.ts";
import { type Machine, rhythmOf } from "./evidence.ts";
import { currentHints, type Hint } from "./hints.ts";
import { noteHint } from "./hints-given.ts";
import { currentIndex } from "./index-cache.ts";
import { MAX_TASK_LENGTH } from "./lessons.ts";
import { matchesFor } from "./matching.ts";
import { type Shortlist, shortlist } from "./score.ts";

export type { Approach, Step };

const RECENT_DAYS = 14;
const RECENT_CHECKPOINTS = 5;
const STEP_RIVALS = 10;

export interface RankingOptions {
  limit: number;
  /** Takes in the categories below it too. */
  category?: string;
  /** Already checked. Without them, service health changes nothing. */
  services?: readonly ServiceHealth[];
  /** How much of a backlog may be encoded first. */
  effort?: Effort;
  /** Also lists what only a person may start. */
  forPerson?: boolean;
}

export interface Ranking extends Shortlist<Approach> {
  /** The whole catalogue, whatever the category. */
  entries: EntryList;
  /** The entries of the category, most relevant first, whether or not they fit. */
  nearest(): CatalogueEntry[];
  /** The first approach and those that do the task's other steps, in the task's order. Empty when one is enough. */
  combination(): Step[];
  checkpoints: readonly Checkpoint[];
  hints: readonly Hint[];
}

function isInCategory({ category }: CatalogueEntry, wanted: string): boolean {
  return `${category}/`.toLowerCase().startsWith(`${wanted.replace(/\/$/, "")}/`.toLowerCase());
}

function machineOf({ host: { env } }: Context): Machine {
  const programs = new Map<string, boolean>();
  return {
    platform: process.platform,
    hasVariable: (name) => Boolean(env[name]),
    hasProgram: (name) => programs.getOrInsertComputed(name, () => findProgram(name, env) !== undefined),
  };
}

function recentCheckpoints(ctx: Context): Checkpoint[] {
  const since = ctx.now() - RECENT_DAYS * DAY_MS;
  const recent = warnOnFailure(ctx, () => listCheckpoints(ctx, { since }), "checkpoints do not count: ") ?? [];
  return recent.filter(({ automatic }) => !automatic).slice(-RECENT_CHECKPOINTS);
}

/** Ranks the catalogue for a task. It logs nothing, runs nothing and contacts nothing. */
export function rankApproaches(task: string, ctx: Context, options: RankingOptions): Ranking {
  const { limit, category, services = [], effort = "call", forPerson } = options;
  const text = task.slice(0, MAX_TASK_LENGTH);
  const { entries, taught } = currentIndex(ctx, effort);
  const catalogues = taught.map(({ catalogue }) => catalogue);
  const situation: Situation = {
    now: ctx.now(),
    staleDays: ctx.setting(SKILLS.staleDays),
    taskRhythm: rhythmOf(text),
    machine: machineOf(ctx),
    services,
    checkpoints: recentCheckpoints(ctx),
    hints: warnOnFailure(ctx, () => currentHints(ctx), "nothing is learnt from the log: ") ?? [],
  };
  const entryOf = ({ document }: Match): CatalogueEntry => entries.at(document);
  const isOffered = (match: Match): boolean =>
    (forPerson || !entries.outline.manual.includes(match.document)) &&
    // The hook's assistant lists its own servers to the model, and cannot use another's.
    (effort !== "hook" || entries.outline.kinds[match.document] !== "mcp") &&
    (!category || isInCategory(entryOf(match), category));
  const assessed = (match: Match): Approach => assess(entryOf(match), match, situation);
  const matches = matchesFor(text, catalogues).filter(isOffered);
  const listed = shortlist(matches, assessed, limit);
  const [best] = listed.shown;
  const approachesFor = (step: string): Approach[] =>
    shortlist(matchesFor(step, catalogues).filter(isOffered), assessed, STEP_RIVALS).shown;
  return {
    ...listed,
    confident: listed.confident && isMoreThanChance(listed.shown[0] as Approach),
    entries,
    nearest: () => matches.map(entryOf),
    combination: () => (best && matches.length > 1 ? combinationOf(text, best, approachesFor) : []),
    checkpoints: situation.checkpoints,
    hints: situation.hints,
  };
}

/** The approach to bring up for a prompt, if one clearly fits. A use that follows is known to be our doing. */
export function approachToHint(prompt: string, ctx: Context): Approach | undefined {
  const { shown, confident } = rankApproaches(prompt, ctx, { limit: 1, effort: "hook" });
  const best = confident ? shown[0] : undefined;
  if (best) warnOnFailure(ctx, () => noteHint(prompt, best.name, ctx), "this hint is not noted: ");
  return best;
}
