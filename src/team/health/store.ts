import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { isWithinBoundary } from "../../core/gates.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { DEFAULT_SOURCE, displayPath } from "../../core/workspace.ts";
import { type Checkpoint, listCheckpoints, stemOf } from "../../memory/checkpoints/store.ts";
import { lastingNotes, memoryBanks } from "../../memory/notes/store.ts";
import { catchFailure, describeError } from "../../system/failure.ts";
import { plural, withoutFinalNewlines } from "../../text/markdown.ts";
import { DAY_MS, formatDay, parseTimestamp } from "../../text/time.ts";
import { listTaskHeads } from "../tasks/store.ts";
import { HEALTH } from "./settings.ts";
import { type KeptText, repeatsAcrossTiers } from "./tiers.ts";

export interface Finding {
  /** A stable name for the heuristic. */
  kind: string;
  title: string;
  /** One entry for each thing found. They hold users' text, unmasked and of any length. */
  items: string[];
}

/** What several heuristics look at, read once. */
interface Evidence {
  ctx: Context;
  /** Oldest first, without the automatic ones, which nobody chose to write. */
  checkpoints(): Checkpoint[];
  /** There is time to look at every note, which a render does not have. */
  thorough: boolean;
}

type Heuristic = (evidence: Evidence) => Omit<Finding, "kind">;

const staleCheckpoints: Heuristic = ({ ctx, checkpoints }) => {
  const days = ctx.setting(HEALTH.staleDays);
  const cutoff = ctx.now() - days * DAY_MS;
  const stale = checkpoints().filter(({ written }) => written < cutoff);
  return {
    title: `Stale checkpoints (over ${plural(days, "day")} old)`,
    items: stale.map(({ id, task }) => `${stemOf(id)}: ${task}`),
  };
};

const duplicateCheckpoints: Heuristic = ({ ctx, checkpoints }) => {
  const recent = checkpoints().slice(Math.max(0, checkpoints().length - ctx.setting(HEALTH.duplicateWindow)));
  const groups = Map.groupBy(recent, ({ task, status, next }) => JSON.stringify([task, status, next]));
  const repeats = [...groups.values()].filter((group) => group.length > 1);
  return { title: "Duplicate checkpoints", items: repeats.map((group) => `${group.length} times: ${group[0]?.task}`) };
};

const contextSize: Heuristic = ({ ctx }) => {
  const limit = ctx.setting(HEALTH.contextLines);
  const source = join(ctx.workspace, DEFAULT_SOURCE);
  const text = isWithinBoundary(source, ctx) ? readTextIfPresent(source) : undefined;
  const lines = text ? withoutFinalNewlines(text).split("\n").length : 0;
  return {
    title: "Context source size",
    items: lines > limit ? [`${DEFAULT_SOURCE} has ${lines} lines, over ${limit}`] : [],
  };
};

const oldCompletedTasks: Heuristic = ({ ctx }) => {
  const days = ctx.setting(HEALTH.completedDays);
  // Whole days are compared, since `closed` is a date.
  const cutoff = formatDay(Math.max(0, ctx.now() - days * DAY_MS), ctx.zone);
  const isOld = (closed: string): boolean => {
    const time = parseTimestamp(closed, ctx.zone);
    return time !== undefined && formatDay(time, ctx.zone) < cutoff;
  };
  // Many tasks share a date.
  const judged = new Map<string, boolean>();
  const old = listTaskHeads(ctx).filter(
    ({ status, closed, worktree }) =>
      status === "completed" && closed && !worktree && judged.getOrInsertComputed(closed, isOld),
  );
  return {
    title: `Old completed tasks (closed over ${plural(days, "day")} ago)`,
    items: old.map(({ id, title }) => `${id}: ${title}`),
  };
};

const repeatedAcrossTiers: Heuristic = ({ ctx, checkpoints, thorough }) => {
  const title = "Kept in two tiers of memory (keep one)";
  const notes = thorough || memoryBanks(ctx).present.length > 0 ? lastingNotes(ctx) : [];
  if (notes.length === 0) return { title, items: [] };
  const lasting = notes.map(
    ({ inBank, id, path, body: text }): KeptText =>
      inBank ? { tier: "memory bank", name: displayPath(path, ctx.workspace), text } : { tier: "fact", name: id, text },
  );
  // Only the latest is loaded. Earlier ones are history, and the usual source of facts.
  const latest = checkpoints().at(-1);
  const passing: KeptText[] = latest ? [{ tier: "checkpoint", name: latest.id, text: latest.notes ?? "" }] : [];
  return { title, items: repeatsAcrossTiers([...lasting, ...passing]) };
};

const HEURISTICS: Record<string, Heuristic> = {
  stale_checkpoints: staleCheckpoints,
  duplicate_checkpoints: duplicateCheckpoints,
  context_size: contextSize,
  old_completed_tasks: oldCompletedTasks,
  repeated_across_tiers: repeatedAcrossTiers,
};

/** Empty when all is well. A heuristic that cannot run is a finding too, and does not stop the others. */
export function listFindings(ctx: Context, thorough: boolean = false): Finding[] {
  let checkpoints: Checkpoint[] | undefined;
  const evidence: Evidence = {
    ctx,
    thorough,
    checkpoints: () => (checkpoints ??= listCheckpoints(ctx).filter(({ automatic }) => !automatic)),
  };
  return Object.entries(HEURISTICS)
    .map(([kind, heuristic]) =>
      catchFailure(
        () => ({ kind, ...heuristic(evidence) }),
        (error) => ({ kind, title: `Not checked: ${kind.replaceAll("_", " ")}`, items: [describeError(error)] }),
      ),
    )
    .filter(({ items }) => items.length > 0);
}
