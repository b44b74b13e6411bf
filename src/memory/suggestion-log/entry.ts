import { parseRecord } from "../../core/json-lines.ts";

export const FORMAT_VERSION = 1;

// A quote inside a JSON string is escaped, so these match keys and never users' text.
const LABEL = /"accepted"\s*:\s*(?:true|false)|"inferred_label"\s*:\s*"inferred_(?:accept|reject)"/;
const WORKTREE = /"worktree"\s*:\s*("[0-9a-f]+")/;
const WORKSPACE = /"workspace"\s*:\s*("[^"\\]*(?:\\.[^"\\]*)*")/;

export type Fields = Record<string, unknown>;

export interface Suggestion {
  /** Also its id. */
  timestamp: string;
  task: string;
  prompt?: string;
  /** Our top choice, such as `skill:name`, or a model's answer. */
  response?: string;
  /** Undefined until someone labels it. */
  accepted?: boolean;
  /** What `oracle infer-labels` concluded. `accepted` outranks it. */
  inferred?: boolean;
  /** Ranked `kind:name` strings. Empty in the Python Perseus's entries. */
  approaches: string[];
  /** The approach that the user says was right: `kind:name`, or a bare name when the entry did not list it. */
  choice?: string;
  /** Absent from the Python Perseus's entries. */
  workspace?: string;
  /** The key of its workspace, where the path does not give it. */
  worktree?: string;
  /** Every stored field, unknown ones included. */
  fields: Fields;
}

function textIn(value: unknown): string | undefined {
  return typeof value === "string" ? value : undefined;
}

export function toSuggestion(fields: Fields): Suggestion {
  const inferred = fields.inferred_label;
  return {
    timestamp: textIn(fields.timestamp) ?? "",
    task: textIn(fields.task) ?? "",
    prompt: textIn(fields.prompt),
    response: textIn(fields.response),
    accepted: typeof fields.accepted === "boolean" ? fields.accepted : undefined,
    inferred: inferred === "inferred_accept" ? true : inferred === "inferred_reject" ? false : undefined,
    approaches: Array.isArray(fields.approaches) ? fields.approaches.filter((name) => typeof name === "string") : [],
    choice: textIn(fields.choice),
    workspace: textIn(fields.workspace),
    worktree: textIn(fields.worktree),
    fields,
  };
}

/** Undefined for a damaged line. */
export function parseEntry(line: string): Suggestion | undefined {
  const fields = parseRecord(line);
  return fields && toSuggestion(fields);
}

export function isPositive({ accepted, inferred }: Suggestion): boolean {
  return accepted ?? inferred ?? false;
}

export function looksLabelled(line: string): boolean {
  return LABEL.test(line);
}

export function looksWhole(line: string): boolean {
  return line.trimStart().startsWith("{") && line.trimEnd().endsWith("}");
}

/** The key or else the path, still in its JSON quotes, or empty. */
export function quotedWorkspace(line: string): string {
  const key = line.includes('"worktree"') && WORKTREE.exec(line)?.[1];
  return key || (line.includes('"workspace"') && WORKSPACE.exec(line)?.[1]) || "";
}
