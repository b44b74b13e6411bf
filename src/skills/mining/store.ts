import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { Call } from "../../core/definitions.ts";
import { storedPath } from "../../core/gates.ts";
import { readRecords } from "../../core/records.ts";
import { StoredJson } from "../../core/stored-json.ts";
import { readText } from "../../core/text-files.ts";
import { Failure } from "../../system/failure.ts";
import { listNames } from "../../system/files.ts";
import { nearMiss } from "../../text/near-miss.ts";
import { MINING } from "./settings.ts";

const STATUSES = ["pending", "approved", "rejected"] as const;
const RECORD_NAME = /^[a-z0-9][a-z0-9-]{0,63}\.json$/;
const MAX_CANDIDATE_BYTES = 1024 * 1024;

const statusOf = (value: unknown): Status | undefined =>
  STATUSES.find((known) => known === String(value).trim().toLowerCase());

const RECORD = new StoredJson<Record<string, unknown>>({
  version: { schema: "perseus-skill-candidate/v1" },
  mayLackVersion: true,
  shape: { status: (value) => statusOf(value) !== undefined },
  remedy: "Correct or remove it.",
  indent: 2,
});

export type Status = (typeof STATUSES)[number];

export interface Candidate {
  name: string;
  status: Status;
  description: string;
  trigger: string;
  /** In how many conversations it was seen. */
  occurrences: number;
  tokens: number;
  /** The project that it was mined in. Without one it belongs to all. */
  workspace: string | undefined;
  worktree?: string;
  /** The whole record, unknown keys included. */
  fields: Record<string, unknown>;
}

export function candidatePath(name: string, ending: ".json" | ".md" | ".replaced", ctx: Context): string {
  return storedPath(join(ctx.setting(MINING.folder), name + ending), ctx);
}

/** The text that approval copies. */
export function readDraft(name: string, ctx: Context): string {
  return readText(candidatePath(name, ".md", ctx), MAX_CANDIDATE_BYTES);
}

function readCandidate(name: string, ctx: Context): Candidate {
  const file = candidatePath(name, ".json", ctx);
  const fields = RECORD.parse(readText(file, MAX_CANDIDATE_BYTES), file);
  const text = (value: unknown): string => (typeof value === "string" ? value : "");
  return {
    name,
    status: statusOf(fields.status) as Status,
    description: text(fields.description),
    trigger: text(fields.trigger),
    occurrences: Number(fields.occurrences) || 0,
    tokens: Number(fields.tokens) || 0,
    workspace: text(fields.workspace) || undefined,
    worktree: text(fields.worktree) || undefined,
    fields,
  };
}

export function writeRecord(name: string, fields: Candidate["fields"], ctx: Context): void {
  RECORD.write(candidatePath(name, ".json", ctx), fields);
}

/** Damaged records count too. */
export function candidateNames(ctx: Context): string[] {
  const files = listNames(ctx.setting(MINING.folder));
  return files.flatMap((file) => (RECORD_NAME.test(file) ? [file.slice(0, -".json".length)] : [])).sort();
}

/** By name. By default the pending ones, and unless `everywhere` is set only this project's. */
export function listCandidates(
  ctx: Context,
  { status = "pending", everywhere }: { status?: Status | "all"; everywhere?: boolean } = {},
  dependOn?: Call["dependOn"],
): Candidate[] {
  const folder = ctx.setting(MINING.folder);
  dependOn?.("directory", folder);
  const read = (name: string): Candidate => {
    dependOn?.("file", join(folder, `${name}.json`));
    return readCandidate(name, ctx);
  };
  return readRecords(candidateNames(ctx), "skill candidate", read, ctx)
    .filter((candidate) => status === "all" || candidate.status === status)
    .filter((candidate) => everywhere || !candidate.workspace || ctx.identity.owns(candidate));
}

export function requireCandidate(typed: string, ctx: Context): Candidate {
  const names = candidateNames(ctx);
  if (names.includes(typed.toLowerCase())) return readCandidate(typed.toLowerCase(), ctx);
  const near = nearMiss(typed, names);
  throw new Failure(`no skill candidate is named "${typed}"`, {
    hint: near ? `Did you mean ${near}?` : "`perseus skills list --status all` shows them.",
  });
}
