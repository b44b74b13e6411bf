// Runs one prompt through the configured assistant. It knows nothing of what the work is.
import type { Context } from "../../core/context.ts";
import { isInsideWorker, WORKER_MODE_VARIABLE } from "../../core/person.ts";
import type { Setting } from "../../core/settings.ts";
import { expandPath } from "../../core/workspace.ts";
import { appendLines } from "../../system/append.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { isFolder } from "../../system/files.ts";
import type { Environment } from "../../system/host.ts";
import { tetherGroup } from "../../system/orphans.ts";
import { findProgram, runProgram } from "../../system/processes.ts";
import { oneLine } from "../../text/markdown.ts";
import { formatTimestamp } from "../../text/time.ts";
import { textOf } from "../../text/yaml.ts";
import type { WorkerAgent } from "./agents.ts";
import { OutputLog } from "./output-log.ts";
import { type Launch, presetLaunch, type WorkerMode } from "./presets.ts";
import { gistOfError } from "./reply.ts";
import { WORKER } from "./settings.ts";
import { withoutTools } from "./tool-limits.ts";

export type { WorkerMode } from "./presets.ts";

const MAX_LAST_WORDS = 200;

interface Errand {
  folder: string;
  /** Masked output is added to this file as it comes. */
  logPath: string;
  env?: Environment;
  /** Told the worker's process id as soon as it has one. */
  onStart?(pid: number): void;
}

export interface WorkOrder extends Errand {
  /** Given on standard input. */
  prompt: string;
  mode: WorkerMode;
  /** Whose worker and tool limits apply. */
  agent?: WorkerAgent;
}

export interface WorkResult {
  /** Why the run did not succeed, such as "the worker timed out after 60 s". */
  failure: string | undefined;
  /** The masked end of standard output, where a preset prints its last message. */
  output: string;
  /** The masked end of standard error. */
  errors: string;
  /** The last line of its output, or else the gist of its errors, after a colon, to follow `failure` in a message. */
  lastWords: string;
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

/** The command that `worker.agents` gives an agent. Empty when it has none. */
function ownWorker(agent: WorkerAgent | undefined, ctx: Context): string[] {
  if (!agent) return [];
  const entry = Object.entries(ctx.setting(WORKER.agents)).find(([name]) => name.toLowerCase() === agent.name);
  return [entry?.[1]].flat().flatMap((word) => textOf(word) ?? []);
}

/** The command for this mode. The read-only form of a custom worker has to be given. */
function sharedWorker(mode: WorkerMode, ctx: Context): Setting<string[]> {
  if (!hasWorker(ctx)) {
    throw new Failure("no worker is configured", {
      hint: ctx.config.awaitsTrust(WORKER.command)
        ? "This workspace's config names one: run `perseus trust allow` to accept that."
        : "Set `worker.command` to an assistant, such as claude or codex, or to a command of your own.",
    });
  }
  if (mode === "read-only" && ctx.setting(WORKER.readOnlyCommand).length > 0) return WORKER.readOnlyCommand;
  if (mode === "write" || presetLaunch(ctx.setting(WORKER.command), mode, ctx.host.env)) return WORKER.command;
  throw new Failure("the work is read-only, and the worker has no read-only form", {
    hint: "Set `worker.read_only_command`.",
  });
}

/** What would be started. It throws when nothing can be, so call it before taking on work. */
export function workerLaunch(mode: WorkerMode, ctx: Context, agent?: WorkerAgent): Launch {
  refuseNestedWork(ctx);
  const own = ownWorker(agent, ctx);
  const shared = own.length > 0 ? undefined : sharedWorker(mode, ctx);
  const command = shared ? ctx.setting(shared) : own;
  const preset = presetLaunch(command, mode, ctx.host.env);
  if (!preset && presetLaunch(command, "write", ctx.host.env))
    throw new Failure(`the work is read-only, and ${command[0]} has no read-only form`, {
      hint: "Choose another worker for it.",
    });
  // The extra arguments are written for the shared worker, and another program may not know them.
  const argv = [...(preset?.argv ?? command), ...(shared ? ctx.setting(WORKER.extraArgs) : [])];
  const launch = { argv, env: { ...preset?.env, [WORKER_MODE_VARIABLE]: mode } };
  const limited = agent && mode === "write" ? withoutTools(launch, preset !== undefined, agent, ctx) : launch;
  const [name = "", ...words] = limited.argv;
  return { ...limited, argv: [configuredProgram(name, (shared ?? WORKER.agents).key, ctx), ...words] };
}

/** No process of the program's group outlives the call, or this process. `role` starts the `failure`. */
async function runLogged(
  role: string,
  { argv, env }: Launch,
  errand: Errand & Partial<WorkOrder>,
  ctx: Context,
): Promise<WorkResult> {
  if (!isFolder(errand.folder))
    throw new Failure(`${role}'s folder ${errand.folder} is not there`, { hint: "Restore it, then try again." });
  const seconds = ctx.setting(WORKER.timeout);
  const heading = `[${formatTimestamp(ctx.now(), ctx.zone)} ${errand.mode ?? role}] ${argv.join(" ")}`;
  appendLines(errand.logPath, [ctx.redact(heading)]);
  const log = new OutputLog(errand.logPath, ctx);
  let untether: (() => Promise<unknown>) | undefined;
  const { ending, exitCode } = await runProgram(argv, {
    cwd: errand.folder,
    env: { ...ctx.host.env, ...errand.env, ...env, PWD: errand.folder },
    timeoutMs: seconds * 1000,
    maxBytes: 0,
    stdin: errand.prompt,
    onOutput: (stream, chunk) => log.add(stream, chunk),
    onStart(pid) {
      // A worker left behind would have no time limit, and could still be at it when its work is handed out again.
      untether = tetherGroup(pid);
      try {
        errand.onStart?.(pid);
      } catch (error) {
        ctx.warn(describeError(error));
      }
    },
  }).finally(() => untether?.());
  log.finish();
  const exited = exitCode === 0 ? undefined : `${role} exited with code ${exitCode}`;
  const failure = ending === "timeout" ? `${role} timed out after ${seconds} s` : exited;
  const [output, errors] = [log.tails.stdout.trim(), log.tails.stderr.trim()];
  const last = output ? oneLine(output.split("\n").at(-1) ?? "", MAX_LAST_WORDS) : gistOfError(errors);
  return { failure, output, errors, lastWords: last && `: ${last.replace(/\.$/, "")}` };
}

/** It throws only when nothing was started. */
export async function runWorker(order: WorkOrder, ctx: Context): Promise<WorkResult> {
  return runLogged("the worker", workerLaunch(order.mode, ctx, order.agent), order, ctx);
}

/** Runs `worker.setup` or `worker.check`. A relative path starts at the errand's folder, so the work's own script runs. */
export async function runCommand(setting: Setting<string[]>, errand: Errand, ctx: Context): Promise<WorkResult> {
  const [name = "", ...words] = ctx.setting(setting);
  const path = /[\\/]/.test(name) ? expandPath(name, errand.folder, ctx.home) : name;
  const program = findProgram(path, ctx.host.env) ?? configuredProgram(name, setting.key, ctx);
  // These run code that a worker wrote, which may decide no more than the worker could.
  const launch = { argv: [program, ...words], env: { [WORKER_MODE_VARIABLE]: "write" } };
  return runLogged(setting === WORKER.setup ? "the set-up" : "the check", launch, errand, ctx);
}
