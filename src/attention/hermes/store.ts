import type { Context } from "../../core/context.ts";
import { usesHermes } from "../board/places.ts";
import { listSources } from "../loop/store.ts";
import { collectorJobs, type SourceStatus } from "./cron.ts";

/** Every collector: Hermes's cron jobs when it holds the board, then those that `keryx tick` runs. */
export async function allSources(ctx: Context): Promise<SourceStatus[]> {
  return [...(usesHermes(ctx) ? await collectorJobs(ctx) : []), ...listSources(ctx)];
}
