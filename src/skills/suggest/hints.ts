import type { Context } from "../../core/context.ts";
import { isPositive, readRecentLabelled, type Suggestion } from "../../memory/suggestion-log/store.ts";
import { rounded, sha256 } from "../../text/scalars.ts";
import { ORACLE } from "./settings.ts";
import { entryTokens } from "./tokens.ts";

const TOKENS_PER_ENTRY = 12;
const MAX_HINTS = 10;
const ID_DIGITS = 12;

export interface HintSettings {
  enabled: boolean;
  recentEntries: number;
  minWeight: number;
  abEnabled: boolean;
  abRate: number;
}

export interface Hint {
  token: string;
  weight: number;
  direction: "boost" | "lower";
  samples: number;
  completed: number;
  errors: number;
  reason: string;
}

type TestedHint = Pick<Hint, "token" | "weight" | "reason">;

export interface AbTest {
  enabled: boolean;
  active: boolean;
  id: string | null;
  primary: TestedHint | null;
  alternate: TestedHint | null;
  rate: number;
  bucket: number | null;
  reason: string;
}

function storedOutcome({ fields }: Suggestion): Record<string, unknown> | undefined {
  return fields.outcome instanceof Object ? (fields.outcome as Record<string, unknown>) : undefined;
}

/** From -1 for work that only met errors to 1 for work completed cleanly. Undefined without an outcome. */
export function outcomeWeight(entry: Suggestion): number | undefined {
  const outcome = storedOutcome(entry);
  if (!outcome) return undefined;
  if (!(Number(outcome.checkpoint_count) > 0)) return 0;
  const errorRate = Math.min(1, Math.max(0, Number(outcome.error_rate) || 0));
  return outcome.completed === true ? 1 - errorRate : -0.5 - errorRate / 2;
}

function hintFor(token: string, entries: readonly Suggestion[]): Hint {
  const samples = entries.length;
  const weight = rounded(entries.reduce((sum, entry) => sum + (outcomeWeight(entry) ?? 0), 0) / samples);
  const completed = entries.filter((entry) => storedOutcome(entry)?.completed === true).length;
  const errors = entries.filter((entry) => Number(storedOutcome(entry)?.error_rate) > 0).length;
  const reason = `${completed}/${samples} completed, ${errors}/${samples} with errors`;
  return { token, weight, direction: weight > 0 ? "boost" : "lower", samples, completed, errors, reason };
}

/** The strongest first. `entries` are oldest first. */
export function outcomeHints(entries: readonly Suggestion[], settings: HintSettings): Hint[] {
  if (!settings.enabled || settings.recentEntries === 0) return [];
  const byToken = new Map<string, Suggestion[]>();
  for (const entry of entries.slice(-settings.recentEntries)) {
    if (!isPositive(entry) || !storedOutcome(entry)) continue;
    for (const token of entryTokens(entry).slice(0, TOKENS_PER_ENTRY)) byToken.getOrInsert(token, []).push(entry);
  }
  return [...byToken]
    .map(([token, own]) => hintFor(token, own))
    .filter(({ weight }) => weight !== 0 && Math.abs(weight) >= settings.minWeight)
    .sort((a, b) => Math.abs(b.weight) - Math.abs(a.weight) || (a.token < b.token ? -1 : 1))
    .slice(0, MAX_HINTS);
}

/** The same task always gets the same answer. */
export function abTest(task: string, hints: readonly Hint[], { abEnabled, abRate: rate }: HintSettings): AbTest {
  const idle = { enabled: abEnabled, active: false, id: null, primary: null, alternate: null, rate, bucket: null };
  if (!abEnabled) return { ...idle, reason: "disabled" };
  if (hints.length < 2) return { ...idle, reason: "fewer than two hints" };
  const digits = (text: string): string => sha256(text).slice(0, ID_DIGITS);
  const exact = Number.parseInt(digits(`${task}|ab-testing`), 16) / (2 ** 48 - 1);
  const bucket = rounded(exact, 6);
  if (exact > rate) return { ...idle, bucket, reason: "not sampled" };
  const ranked = hints
    .map(({ token, weight, reason }) => ({ token, weight, reason }))
    .sort((a, b) => b.weight - a.weight || (a.token < b.token ? -1 : 1));
  const [primary, alternate] = [ranked[0], ranked.at(-1)] as [TestedHint, TestedHint];
  const id = digits(`${task}|${primary.token}|${alternate.token}`);
  return { ...idle, active: true, id, primary, alternate, bucket, reason: "sampled" };
}

export function hintSettings(ctx: Context): HintSettings {
  return {
    enabled: ctx.setting(ORACLE.hintsEnabled),
    recentEntries: ctx.setting(ORACLE.hintEntries),
    minWeight: ctx.setting(ORACLE.hintMinWeight),
    abEnabled: ctx.setting(ORACLE.abEnabled),
    abRate: ctx.setting(ORACLE.abRate),
  };
}

/** The hints that the end of the log gives now. */
export function currentHints(ctx: Context): Hint[] {
  const settings = hintSettings(ctx);
  return settings.enabled ? outcomeHints(readRecentLabelled(settings.recentEntries, ctx), settings) : [];
}
