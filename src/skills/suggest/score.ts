// The score of one approach: its relevance to the task, times six factors.
import { CONFIDENT, FITS, FITS_WELL } from "../../search/relevance.ts";

/** How the services that an approach depends on are doing. `doubtful` is degraded, or down but only mentioned. */
export type ServiceCondition = "fine" | "doubtful" | "down";
export type Recurrence = "one-off" | "recurring";

export interface Signals {
  /** From 0 to 1: words, meaning and earlier verdicts together. */
  relevance: number;
  /** Whether every program and variable that it needs is there. */
  available: boolean;
  /** Its age as a multiple of the age at which a skill is stale. */
  staleness: number;
  services: ServiceCondition;
  taskRhythm: Recurrence;
  /** Whether it sets up something lasting, such as a schedule or a pipeline. */
  automates: boolean;
  /** From -1 (recent work with it failed) to 1 (it was completed). */
  success: number;
  /** Roughly what using it adds to a model's context. */
  tokens: number;
}

/** The score is their product. A factor of 1 changes nothing. */
export interface Factors {
  relevance: number;
  availability: number;
  freshness: number;
  service_health: number;
  complexity: number;
  recent_success: number;
  cost: number;
}

export type Stars = 1 | 2 | 3;

/** Low enough that a working approach of less than half the relevance wins. */
const UNUSABLE = 0.4;
const SERVICE_FACTORS: Record<ServiceCondition, number> = { fine: 1, doubtful: 0.8, down: UNUSABLE };
// The most that each small factor takes or adds. They only settle near ties, and no set of tasks has tested them.
const FRESHNESS_WEIGHT = 0.03;
const COMPLEXITY_WEIGHT = 0.03;
const SUCCESS_WEIGHT = 0.04;
const COST_WEIGHT = 0.02;
const COSTLY_TOKENS = 10_000;

/** Among healthy approaches, one that is more than this many times as relevant as another always ranks above it. */
export const NEAR_TIE =
  (1 + SUCCESS_WEIGHT) / ((1 - FRESHNESS_WEIGHT) * (1 - COMPLEXITY_WEIGHT) * (1 - SUCCESS_WEIGHT) * (1 - COST_WEIGHT));
/** An approach with less than this share of the best usable one's relevance would be padding. */
const RIVAL_SHARE = 0.5;
/** The best approach is confident only when the next has less than this share of its score. */
const CLEAR_LEAD = 0.85;

function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}

export function factorsOf(signals: Signals): Factors {
  const { staleness, automates, taskRhythm } = signals;
  return {
    relevance: signals.relevance,
    availability: signals.available ? 1 : UNUSABLE,
    freshness: staleness > 1 ? 1 - FRESHNESS_WEIGHT * clamp(staleness / 6, 0.5, 1) : 1,
    service_health: SERVICE_FACTORS[signals.services],
    complexity: automates === (taskRhythm === "recurring") ? 1 : 1 - COMPLEXITY_WEIGHT,
    recent_success: 1 + SUCCESS_WEIGHT * clamp(signals.success, -1, 1),
    cost: 1 - COST_WEIGHT * clamp(signals.tokens / COSTLY_TOKENS, 0, 1),
  };
}

export function scoreOf(factors: Factors): number {
  return Object.values(factors).reduce((product, factor) => product * factor, 1);
}

export function isUsable({ availability, service_health }: Factors): boolean {
  return availability > UNUSABLE && service_health > UNUSABLE;
}

export function starsOf(factors: Factors): Stars {
  const score = isUsable(factors) ? scoreOf(factors) : 0;
  return score >= CONFIDENT ? 3 : score >= FITS_WELL ? 2 : 1;
}

export interface Shortlist<T> {
  /** Best first. */
  shown: T[];
  /** Those that relevance alone would have shown, had they been usable. */
  dropped: T[];
  /** How many more fit. */
  omitted: number;
  /** The first is usable, has three stars and leads clearly. */
  confident: boolean;
}

/** Takes matches in falling order of relevance, and assesses only those that fit. Equal scores keep that order. */
export function shortlist<M extends { score: number }, T extends { factors: Factors }>(
  matches: readonly M[],
  assess: (match: M) => T,
  limit: number,
): Shortlist<T> {
  const fitting: T[] = [];
  // Once a usable approach fits, the task is on topic, and its rivals need only come near it.
  let rivalFloor: number | undefined;
  for (const match of matches) {
    if (match.score < (rivalFloor ?? FITS)) break;
    const approach = assess(match);
    fitting.push(approach);
    if (isUsable(approach.factors)) rivalFloor ??= RIVAL_SHARE * match.score;
  }
  const ranked = fitting.toSorted((a, b) => scoreOf(b.factors) - scoreOf(a.factors));
  const shown = ranked.slice(0, limit);
  const dropped = fitting.slice(0, limit).filter((one) => !isUsable(one.factors) && !shown.includes(one));
  const [best, next] = ranked.map(({ factors }) => factors);
  return {
    shown,
    dropped,
    omitted: ranked.length - shown.length - dropped.length,
    confident: best !== undefined && starsOf(best) === 3 && (!next || scoreOf(next) < CLEAR_LEAD * scoreOf(best)),
  };
}
