// Runs one prompt through the configured assistant. It knows nothing of what the work is.
import type { Context } from "../../core/context.ts";
import { isInsideWorker, WORKER_MODE_VARIABLE } from "../../core/person.ts";
import { expandPath } from "../../core/workspace.ts";
import { appendLines } from "../../system/append.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { isFolder } from "../../system/files.ts";
import type { Environment } from "../../system/host.ts";
import { tetherGroup } from "../../system/orphans.ts";
import { findProgram, runProgram } from "../../system/processes.ts";
import { formatTimestamp } from "../../text/time.ts";
import { OutputLog } from "./output-log.ts";
import { type Launch, presetLaunch, type WorkerMode } from "./presets.ts";
import { WORKER } from "./settings.ts";

export type { WorkerMode } from "./presets.ts";

export interface WorkOrder {
  /** Given on standard input. */
  prompt: string;
  mode: WorkerMode;
  folder: string;
  /** Masked output is added to this file as it comes. */
  logPath: string;
  env?: Environment;
  /** Told the worker's process id as soon as it has one. */
  onStart?(pid: number): void;
}

export interface WorkResult {
  /** Why the run did not succeed, such as "the worker timed out after 60 s". */
  failure: string | undefined;
  /** The masked end of standard output, where a preset prints its last message. */
  output: string;
  /** The masked end of standard error. */
  errors: string;
}

/** The absolute path of a program that a setting names. A relative path starts at the workspace. */
export function configuredProgram(name: string, key: string, ctx: Context): string {
  const found = findProgram(/[\\/]/.test(name) ? expandPath(name, ctx.workspace, ctx.home) : name, ctx.host.env);
  if (found) return found;
  throw new Failure(`\`${key}\` names ${JSON.stringify(name)}, which is not a program that can be run`, {
    hint: name.includes(" ")
      ? "No shell is used: write the command as a list, such as [program, --flag]."
      : "Check its path, its execute permission and PATH.",
  });
}

export function hasWorker(ctx: Context): boolean {
  return ctx.setting(WORKER.command).length > 0;
}

/** A worker that could start others could do so without end. */
export function refuseNestedWork(ctx: Context): void {
  if (isInsideWorker(ctx.host.env))
    throw new Failure("a worker cannot start another worker", { hint: "Leave that to the person." });
}

/** What would be started. It throws when nothing can be, so call it before taking on work. */
export function workerLaunch(mode: WorkerMode, ctx: Context): Launch {
  refuseNestedWork(ctx);
  if (!hasWorker(ctx)) {
    throw new Failure("no worker is configured", {
      hint: ctx.config.awaitsTrust(WORKER.command)
        ? "This workspace's config names one: run `perseus trust allow` to accept that."
        : "Set `worker.command` to claude, codex, opencode or a command of your own.",
    });
  }
  const reader = mode === "read-only" ? ctx.setting(WORKER.readOnlyCommand) : [];
  const setting = reader.length > 0 ? WORKER.readOnlyCommand : WORKER.command;
  const preset = presetLaunch(ctx.setting(setting), mode, ctx.host.env);
  if (!preset && mode === "read-only" && reader.length === 0) {
    throw new Failure("the work is read-only, and the worker has no read-only form", {
      hint: "Set `worker.read_only_command`.",
    });
  }
  const [name = "", ...words] = preset?.argv ?? ctx.setting(setting);
  return {
    argv: [configuredProgram(name, setting.key, ctx), ...words, ...ctx.setting(WORKER.extraArgs)],
    env: { ...preset?.env, [WORKER_MODE_VARIABLE]: mode },
  };
}

/** It throws only when nothing was started. No process of the worker's group outlives the call, or this process. */
export async function runWorker(order: WorkOrder, ctx: Context): Promise<WorkResult> {
  const { argv, env } = workerLaunch(order.mode, ctx);
  if (!isFolder(order.folder))
    throw new Failure(`the worker's folder ${order.folder} is not there`, { hint: "Restore it, then try again." });
  const seconds = ctx.setting(WORKER.timeout);
  appendLines(order.logPath, [ctx.redact(`[${formatTimestamp(ctx.now(), ctx.zone)} ${order.mode}] ${argv.join(" ")}`)]);
  const log = new OutputLog(order.logPath, ctx);
  let untether: (() => Promise<unknown>) | undefined;
  const { ending, exitCode } = await runProgram(argv, {
    cwd: order.folder,
    env: { ...ctx.host.env, ...order.env, ...env, PWD: order.folder },
    timeoutMs: seconds * 1000,
    maxBytes: 0,
    stdin: order.prompt,
    onOutput: (stream, chunk) => log.add(stream, chunk),
    onStart(pid) {
      // A worker left behind would have no time limit, and could still be at it when its work is handed out again.
      untether = tetherGroup(pid);
      try {
        order.onStart?.(pid);
      } catch (error) {
        ctx.warn(describeError(error));
      }
    },
  }).finally(() => untether?.());
  log.finish();
  const exited = exitCode === 0 ? undefined : `the worker exited with code ${exitCode}`;
  const failure = ending === "timeout" ? `the worker timed out after ${seconds} s` : exited;
  return { failure, output: log.tails.stdout.trim(), errors: log.tails.stderr.trim() };
}
