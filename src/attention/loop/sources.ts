// How each collector is doing, for the Sources view, `cron-status` and `doctor`.

import { writtenValue } from "../../core/config-file.ts";
import type { Context } from "../../core/context.ts";
import { describeError } from "../../system/failure.ts";
import { DAY_MS, HOUR_MS } from "../../text/time.ts";
import { stamp } from "../cards/vocabulary.ts";
import type { SourceStatus } from "../hermes/cron.ts";
import { LOOP } from "./settings.ts";
import { type Collector, listCollectors, nextRun, readEntry, readState } from "./store.ts";

type History = Pick<SourceStatus, "last_status" | "last_run_at" | "next_run_at">;

function history(collector: Collector): History {
  const never = { last_run_at: null, next_run_at: null };
  if (collector.problem) return { last_status: collector.problem, ...never };
  try {
    const state = readState(collector);
    const noted = (key: string): string | null => state.diagnostic_metadata?.[key]?.toString() ?? null;
    const next = collector.enabled ? nextRun(collector, state) : undefined;
    const next_run_at = next === undefined ? null : stamp(next);
    return { last_status: noted("last_status"), last_run_at: noted("last_run_at"), next_run_at };
  } catch (error) {
    return { last_status: describeError(error), ...never };
  }
}

/** An hour late. One with no interval of its own waits for a tick, and ticks can be a day apart. */
function isOverdue({ last_run_at, next_run_at }: History, now: number): boolean {
  return now > (next_run_at ? Date.parse(next_run_at) : Date.parse(last_run_at ?? "") + DAY_MS) + HOUR_MS;
}

function sourceStatus(
  { source, enabled, everyMinutes }: Omit<Collector, "statePath">,
  last: History,
  status: SourceStatus["status"],
): SourceStatus {
  return {
    id: `keryx-${source}`,
    name: `keryx-${source}`,
    source,
    enabled,
    state: enabled ? "active" : "paused",
    schedule: everyMinutes > 0 ? `every ${everyMinutes}m` : "every tick",
    ...last,
    status: enabled ? status : "PAUSED",
  };
}

/** Those in the workspace's config that do not run until it is trusted. */
function untrustedSources(ctx: Context): SourceStatus[] {
  const written = ctx.config.awaitsTrust(LOOP.collectors) && writtenValue(ctx.config.local, LOOP.collectors);
  const never = { last_status: null, last_run_at: null, next_run_at: null };
  const entries = (written && LOOP.collectors.read(written.value)) || [];
  return entries.map((entry, index) => sourceStatus(readEntry(entry, index, []), never, "UNTRUSTED"));
}

/** The collectors of `keryx collect`, the built-in ones first. Hermes's cron jobs are not among them. */
export function listSources(ctx: Context): SourceStatus[] {
  const running = listCollectors(ctx).map((collector) => {
    const last = history(collector);
    if (last.last_status !== "ok")
      return sourceStatus(collector, last, last.last_status === null ? "UNKNOWN" : "FAILED");
    return sourceStatus(collector, last, isOverdue(last, ctx.now()) ? "OVERDUE" : "OK");
  });
  return [...running, ...untrustedSources(ctx)];
}

/** What keeps a collector that is turned on from making cards, if anything does. */
export function troubleWith({ status, last_status }: SourceStatus): string | undefined {
  if (status === "FAILED") return `failed: ${last_status}`;
  if (status === "OVERDUE") return "is overdue: check that its schedule still runs";
  return status === "UNTRUSTED" ? "waits for `perseus trust allow`" : undefined;
}
