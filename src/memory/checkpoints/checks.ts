import { type Check, error, firstFew, ok, type Verdict, warn } from "../../core/checks.ts";
import type { Context } from "../../core/context.ts";
import { DAY_MS, formatDuration } from "../../text/time.ts";
import { latestCheckpoint } from "./store.ts";

const STALE_MS = 7 * DAY_MS;
const ABANDONED_MS = 30 * DAY_MS;
const WRITE_CHECKPOINT = 'Run `perseus checkpoint --task "what you are doing"`.';

function checkpointAge(ctx: Context, warnings: readonly string[]): Verdict {
  const latest = latestCheckpoint(ctx);
  const age = latest ? Math.max(0, ctx.now() - latest.written) : 0;
  const value = latest ? `${latest.id}, ${formatDuration(age)} ago` : "none in this workspace";
  if (age > ABANDONED_MS) return error(value, WRITE_CHECKPOINT);
  if (warnings.length > 0) return warn(`${value}; ${firstFew(warnings, " ")}`, "Correct or delete the damaged files.");
  return !latest || age > STALE_MS ? warn(value, WRITE_CHECKPOINT) : ok(value);
}

export const CHECKS: readonly Check[] = [{ id: "latest_checkpoint_age", label: "checkpoint", run: checkpointAge }];
