import { wordFinder } from "../../search/words.ts";
import { rounded } from "../../text/scalars.ts";
import { DAY_MS } from "../../text/time.ts";

const COMPLETED_STATUS = /(?<!\b(?:not|never)\s+(?:yet\s+)?)\b(?:complete|done|shipped|merged|closed|resolved)/;
const COMPLETED_TEXT = /(?<!\b(?:not|never)\s+(?:yet\s+)?)\b(?:task completed|work completed|merged to main|shipped)/;
const ERROR_TEXT = /error|failed|failure|exception|traceback|blocked|regression/;

/** A checkpoint, in lower case. */
export interface Evidence {
  written: number;
  status: string;
  text: string;
}

export interface Window {
  days: number;
  checkpoints: number;
}

export interface Outcome {
  schema: 1;
  source: "checkpoint_correlation";
  window_days: number;
  window_checkpoints: number;
  checkpoint_count: number;
  completion_signal: "completed" | "no_completion" | "no_checkpoints";
  completed: boolean;
  time_to_completion_s: number | null;
  error_count: number;
  error_rate: number;
}

/** `all` is oldest first. */
export function evidenceAfter<T extends Evidence>(time: number, all: readonly T[], window: Window): T[] {
  // A checkpoint's time has no fraction, so one from the same second counts as later.
  const from = Math.floor(time / 1000) * 1000;
  const isLater = ({ written }: T): boolean => written > time || (written === from && from < time);
  return all.filter((one) => isLater(one) && one.written <= time + window.days * DAY_MS).slice(0, window.checkpoints);
}

export function inferLabel(
  tokens: readonly string[],
  evidence: readonly Evidence[],
  minCheckpoints: number,
): "inferred_accept" | "inferred_reject" | undefined {
  if (tokens.length === 0 || evidence.length === 0) return undefined;
  if (tokens.map(wordFinder).some((find) => evidence.some(({ text }) => find(text) >= 0))) return "inferred_accept";
  return evidence.length >= minCheckpoints ? "inferred_reject" : undefined;
}

export function outcomeOf(time: number, evidence: readonly Evidence[], window: Window): Outcome {
  const completion = evidence.find(({ status, text }) => COMPLETED_STATUS.test(status) || COMPLETED_TEXT.test(text));
  const errors = evidence.filter(({ text }) => ERROR_TEXT.test(text)).length;
  return {
    schema: 1,
    source: "checkpoint_correlation",
    window_days: window.days,
    window_checkpoints: window.checkpoints,
    checkpoint_count: evidence.length,
    completion_signal: completion ? "completed" : evidence.length > 0 ? "no_completion" : "no_checkpoints",
    completed: completion !== undefined,
    time_to_completion_s: completion ? Math.max(0, Math.floor((completion.written - time) / 1000)) : null,
    error_count: errors,
    error_rate: evidence.length > 0 ? rounded(errors / evidence.length) : 0,
  };
}

/** Checkpoints are pruned, so a later look through the same window may see less than the stored one did. */
export function supersedes(fresh: Outcome, stored: Partial<Outcome> | null | undefined): boolean {
  if (stored?.window_days !== fresh.window_days || stored.window_checkpoints !== fresh.window_checkpoints) return true;
  if (stored.completed !== fresh.completed) return fresh.completed;
  return fresh.checkpoint_count > (stored.checkpoint_count ?? -1);
}
