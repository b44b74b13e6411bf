import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { readRecords } from "../../core/json-lines.ts";
import { exists, fileFacts } from "../../system/files.ts";

const NAMES_NEWEST_FIRST = ["guide_log.jsonl", "pythia_log.jsonl", "oracle_log.jsonl"];
const NEW_LOG_NAME = "pythia_log.jsonl";
const MAX_READ_BYTES = 64 * 1024 * 1024;

export interface Suggestion {
  /** Also its id. */
  timestamp: string;
  task: string;
  prompt?: string;
  response?: string;
  /** Undefined until someone labels it. */
  accepted?: boolean;
  /** Absent from the Python Perseus's entries. */
  workspace?: string;
  /** Every stored field, unknown ones included. */
  fields: Record<string, unknown>;
}

/** The log that exists, under whichever name. It is never renamed, so each Python release still finds its own. */
export function suggestionLogPath(ctx: Context): string {
  return NAMES_NEWEST_FIRST.map((name) => join(ctx.stateDir, name)).find(exists) ?? join(ctx.stateDir, NEW_LOG_NAME);
}

/** Changes whenever the log does. Undefined when there is none. */
export function suggestionLogStamp(ctx: Context): string | undefined {
  const facts = fileFacts(suggestionLogPath(ctx));
  return facts && `${facts.size}-${facts.mtimeMs}`;
}

function textIn(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** Oldest first. Damaged lines are skipped with one warning. */
export function readSuggestions(ctx: Context): Suggestion[] {
  return readRecords(suggestionLogPath(ctx), MAX_READ_BYTES, ctx).map((fields) => ({
    timestamp: textIn(fields.timestamp) ?? "",
    task: textIn(fields.task) ?? "",
    prompt: textIn(fields.prompt),
    response: textIn(fields.response),
    accepted: typeof fields.accepted === "boolean" ? fields.accepted : undefined,
    workspace: textIn(fields.workspace),
    fields,
  }));
}
