// The keys of a task that tell a run what to do, and those in which a run says what it did.
import { parseBoolean } from "../../text/scalars.ts";
import { textOf, type YamlValue } from "../../text/yaml.ts";
import type { Task } from "./record.ts";

/** Any value but a clear no counts, so `approval: required` does too. */
export function isYes(value: YamlValue | undefined): boolean {
  return value !== undefined && value !== null && parseBoolean(String(value).trim()) !== false;
}

export function needsApproval({ fields }: Task): boolean {
  return isYes(fields.approval);
}

export function agentOf({ fields }: Task): string | undefined {
  return textOf(fields.agent)?.trim().replace(/^@/, "") || undefined;
}

export function changesNothing({ fields }: Task): boolean {
  const value = textOf(fields.changes)?.trim().toLowerCase();
  return value !== undefined && (value === "none" || parseBoolean(value) === false);
}

/** Each is stored as `run_NAME`. */
const RUN_KEYS = ["blocked", "commit", "diff", "check", "review", "summary"] as const;

export type RunResult = Partial<Record<(typeof RUN_KEYS)[number], string>>;

export function runResultOf({ fields }: Task): RunResult {
  return Object.fromEntries(RUN_KEYS.map((key) => [key, textOf(fields[`run_${key}`]) || undefined]));
}

/** The fields that replace a task's earlier result, and its landing. */
export function runFields(result: RunResult): Record<string, string> {
  return { ...Object.fromEntries(RUN_KEYS.map((key) => [`run_${key}`, result[key] ?? ""])), landed: "" };
}

/** The commit that brought its work to the person's branch, or their word that it is there. */
export function landedOf({ fields }: Task): string | undefined {
  return isYes(fields.landed) ? textOf(fields.landed)?.trim() || undefined : undefined;
}
