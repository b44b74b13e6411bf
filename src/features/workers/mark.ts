import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";

/** Set for a worker and all that it starts, to `read-only` or `write`. */
export const MODE_VARIABLE = "PERSEUS_WORKER_MODE";

export function isInsideWorker(ctx: Context): boolean {
  return ctx.host.env[MODE_VARIABLE] !== undefined;
}

/** Stops a worker that simply calls the command. It is no barrier to one that clears the variable. */
export function refuseInsideWorker(act: string, ctx: Context): void {
  if (isInsideWorker(ctx)) throw new Failure(`a worker cannot ${act}`, { hint: "Leave that to the person." });
}
