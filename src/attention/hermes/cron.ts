import type { Context } from "../../core/context.ts";
import { usesHermes } from "../board/places.ts";
import { sourceOf } from "../cards/vocabulary.ts";
import { listSources } from "../loop/sources.ts";
import { askHermes, succeeded } from "./program.ts";

/** A row of `/api/sources`: a job of Hermes's, or a collector of our own in the same shape. */
export interface SourceStatus {
  id: string;
  name: string;
  source: string;
  enabled: boolean;
  state: string;
  schedule: string | null;
  /** `ok`, or why the last run failed. */
  last_status: string | null;
  last_run_at: string | null;
  next_run_at: string | null;
  status: "OK" | "FAILED" | "PAUSED" | "UNKNOWN" | "OVERDUE" | "UNTRUSTED";
}

function jobOf(id: string, state: string, rows: Map<string, string>): SourceStatus {
  const name = rows.get("Name") ?? id;
  // The time may hold one space and the result any number, so only the first two in a row part them.
  const [, ranAt = null, result = null] = /^(.+?)(?: {2,}(.+))?$/.exec(rows.get("Last run") ?? "") ?? [];
  const enabled = state === "active";
  const verdict = result === null ? "UNKNOWN" : /^ok\b/i.test(result) ? "OK" : "FAILED";
  return {
    id,
    name,
    source: sourceOf(name),
    enabled,
    state,
    schedule: rows.get("Schedule") ?? null,
    last_status: result,
    last_run_at: ranAt,
    next_run_at: rows.get("Next run") ?? rows.get("Overdue") ?? null,
    status: !enabled ? "PAUSED" : verdict !== "FAILED" && rows.has("Overdue") ? "OVERDUE" : verdict,
  };
}

/** Reads what `hermes cron list --all` prints. */
export function parseCronList(text: string): SourceStatus[] {
  const blocks: [id: string, state: string, rows: Map<string, string>][] = [];
  for (const line of Bun.stripANSI(text).split(/\r?\n/)) {
    const [, id, state] = /^ {2}(\S+) +\[(\w+)\]/.exec(line) ?? [];
    if (id && state) blocks.push([id, state, new Map()]);
    const [, label, value] = /^ {4}(\w[\w ]*): +(\S.*)$/.exec(line) ?? [];
    const rows = blocks.at(-1)?.[2];
    if (label && value && !rows?.has(label)) rows?.set(label, value.trimEnd());
  }
  return blocks.map((block) => jobOf(...block));
}

/** Every collector: Hermes's cron jobs named `keryx-*` when it holds the board, then those that `keryx tick` runs. */
export async function allSources(ctx: Context): Promise<SourceStatus[]> {
  const listed = usesHermes(ctx) ? succeeded(await askHermes(ctx, ["cron", "list", "--all"])).stdout : "";
  return [...parseCronList(listed).filter(({ name }) => name.startsWith("keryx-")), ...listSources(ctx)];
}
