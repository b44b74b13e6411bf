import type { Context } from "../../core/context.ts";
import { describeError, Failure } from "../../system/failure.ts";

/** For work that an answer can do without: an expected failure becomes a warning that starts with its `effect`. */
export function optionally<T>(effect: string, ctx: Context, work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    ctx.warn(`${effect}: ${describeError(error)}`);
    return undefined;
  }
}
