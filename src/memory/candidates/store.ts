import type { Context } from "../../core/context.ts";
import { type Candidate, type MentionFilter, queueOf } from "./queue.ts";
import { currentOwner, readGathered } from "./records.ts";

export type { Candidate } from "./queue.ts";

/** This project's waiting candidates, best first, as they were last gathered. No conversation is opened. */
export function pendingCandidates(ctx: Context, filter?: MentionFilter): Candidate[] {
  return queueOf(readGathered(currentOwner(ctx), ctx), ctx, filter);
}

/** The same, after reading every conversation that has changed. Not for a hook. */
export async function currentCandidates(ctx: Context): Promise<Candidate[]> {
  const gathered = (await import("./gather.ts")).gatherAll(ctx);
  await ctx.emit("queue-changed");
  return queueOf(gathered, ctx);
}
