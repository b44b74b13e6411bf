import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";
import { ownCommand } from "../../system/own-command.ts";
import type { SchedulerName } from "./installers.ts";
import type { Job, JobKey } from "./job.ts";

export { type InstallOutcome, type Options, SCHEDULERS, type SchedulerName } from "./installers.ts";
export type { Job, JobKey } from "./job.ts";

const MAX_SECONDS = 31 * 86_400;

export interface JobRequest extends JobKey {
  /** The words after `perseus`. */
  args: string[];
  everySeconds: number;
  /** Names of variables whose present values the job needs. */
  carry?: readonly string[];
}

export function nativeScheduler(): SchedulerName {
  return process.platform === "win32" ? "schtasks" : process.platform === "darwin" ? "launchd" : "cron";
}

function variable(name: string, ctx: Context): [string, string] {
  const value = /^[A-Za-z_]\w*$/.test(name) ? ctx.host.env[name] : undefined;
  if (value !== undefined) return [name, value];
  throw new Failure(`there is no variable ${name} to pass on`, { hint: "Export it first, and give only its name." });
}

/** A job that runs this Perseus in this workspace, with this state folder. Hand it to one of `SCHEDULERS`. */
export function perseusJob({ tag, subject, args, everySeconds, carry = [] }: JobRequest, ctx: Context): Job {
  if (!Number.isInteger(everySeconds) || everySeconds < 1 || everySeconds > MAX_SECONDS) {
    throw new Failure("the interval is out of range", { hint: "Give one above zero and up to 31 days." });
  }
  const env = Object.fromEntries(carry.map((name) => variable(name, ctx)));
  if (ctx.host.env.PERSEUS_HOME) env.PERSEUS_HOME = ctx.stateDir;
  const argv = [...ownCommand(ctx.host.env), ...args];
  const unfit = [...argv, ctx.workspace, ...Object.values(env)].find((text) => /\p{Cc}/u.test(text));
  if (unfit !== undefined) {
    throw new Failure(`${JSON.stringify(unfit)} holds a control character, which no scheduler takes`, {
      hint: "Rename it.",
    });
  }
  return { tag, subject, argv, folder: ctx.workspace, env, everySeconds };
}
