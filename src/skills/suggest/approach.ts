import type { ServiceHealth } from "../../context/probes/services.ts";
import type { Checkpoint } from "../../memory/checkpoints/store.ts";
import { salience } from "../../search/encoder/pieces.ts";
import type { Match } from "../../search/ranker.ts";
import { DAY_MS } from "../../text/time.ts";
import { BYTES_PER_TOKEN } from "../../text/token-count.ts";
import type { CatalogueEntry, Kind } from "../catalogue/store.ts";
import { automates, type Machine, serviceFindings, trackRecord, unmetNeeds } from "./evidence.ts";
import type { Hint } from "./hints.ts";
import { type Factors, factorsOf, type Recurrence, type Stars, scoreOf, starsOf } from "./score.ts";

/** An agent starts a conversation of its own. */
const AGENT_TOKENS = 5000;
const NOTABLE_TOKENS = 5000;
const MAX_WORDS = 5;
/** A verdict on a task at least this near is worth a mention. */
const NOTABLE_PRECEDENT = 0.06;

/** The state of things, as far as it bears on a score. */
export interface Situation {
  now: number;
  staleDays: number;
  taskRhythm: Recurrence;
  machine: Machine;
  services: readonly ServiceHealth[];
  /** Recent and written by choice, oldest first. */
  checkpoints: readonly Checkpoint[];
  hints: readonly Hint[];
}

export interface Approach {
  name: string;
  kind: Kind;
  score: number;
  stars: Stars;
  why: string;
  factors: Factors;
  path: string;
  category: string;
  description: string;
  /** `skill:NAME`, `agent:NAME`, `mcp:NAME`, a slash command or a shell command. */
  usage: string;
  /** Only a person may start it. */
  manual?: true;
  /** The most telling of the task's words that it or its accepted tasks have. */
  matched: string[];
  /** What it needs and lacks, and the ailing services that it depends on. */
  problems: string[];
  /** The services that it declares and that were not checked. */
  unchecked: string[];
}

/** One shared word scores high in a text as short as "run tests", so alone it must be the approach's name. */
export function isMoreThanChance({ matched, name }: Approach): boolean {
  return matched.length > 1 || matched[0] === name.toLowerCase();
}

function tellingWords({ words }: Match): string[] {
  const telling = words.toSorted((a, b) => salience(b) - salience(a)).slice(0, MAX_WORDS);
  return words.filter((word) => telling.includes(word));
}

function matchReasons(shared: readonly string[], precedent: number): string[] {
  const reasons = [shared.length > 0 ? `matches ${shared.join(", ")}` : "close in meaning"];
  if (Math.abs(precedent) >= NOTABLE_PRECEDENT) {
    reasons.push(`${precedent > 0 ? "accepted" : "rejected"} for a similar task`);
  }
  return reasons;
}

export function assess(entry: CatalogueEntry, match: Match, situation: Situation): Approach {
  const { name, kind, path, category, description, usage, manual } = entry;
  const { taskRhythm } = situation;
  const unmet = unmetNeeds(entry, situation.machine);
  const services = serviceFindings(entry, situation.services);
  const record = trackRecord(entry, situation.checkpoints, situation.hints);
  // The file of a script or a server changes for other reasons, so its age says nothing.
  const days = kind === "script" || kind === "mcp" ? 0 : Math.floor((situation.now - entry.mtime) / DAY_MS);
  const staleness = days > situation.staleDays ? days / situation.staleDays : 0;
  const tokens = entry.size / BYTES_PER_TOKEN + (kind === "agent" ? AGENT_TOKENS : 0);
  const lasting = automates(entry);
  const factors = factorsOf({
    relevance: match.score,
    available: unmet.length === 0,
    staleness,
    services: services.condition,
    taskRhythm,
    automates: lasting,
    success: record.success,
    tokens,
  });
  const problems = [...unmet, ...services.troubles];
  const matched = tellingWords(match);
  const reasons = [...matchReasons(matched, match.precedent), ...record.notes];
  if (lasting) reasons.push(taskRhythm === "recurring" ? "suits a recurring job" : "may be overkill for a one-off");
  if (staleness > 0) reasons.push(`stale (unchanged for over ${situation.staleDays} days)`);
  if (tokens >= NOTABLE_TOKENS) reasons.push(`costs about ${Math.round(tokens / 1000)}k tokens`);
  if (problems.length > 0) reasons.push(`ranked lower because ${problems[0]}`);
  const [score, stars, why] = [scoreOf(factors), starsOf(factors), reasons.join("; ")];
  const { unchecked } = services;
  return {
    name,
    kind,
    score,
    stars,
    why,
    factors,
    path,
    category,
    description,
    usage,
    manual,
    matched,
    problems,
    unchecked,
  };
}
