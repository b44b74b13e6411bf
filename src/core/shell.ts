import type { Environment } from "../system/host.ts";
import { findProgram, type RunResult, runProgram, shellWords } from "../system/processes.ts";
import { isWslLauncher, systemProgram } from "../system/windows-launch.ts";
import { decodeText } from "../text/decode.ts";
import type { Context } from "./context.ts";
import { CORE } from "./core-settings.ts";

export interface CommandLimits {
  cwd: string;
  timeoutSeconds: number;
  maxBytes: number;
  stdin?: string;
  /** Added to the host's variables. */
  env?: Environment;
}

export interface CommandResult extends Pick<RunResult, "ending" | "overflowed" | "exitCode"> {
  stdout: string;
  stderr: string;
}

export async function runWords(argv: string[], limits: CommandLimits, ctx: Context): Promise<CommandResult> {
  const result = await runProgram(argv, {
    ...limits,
    env: { ...ctx.host.env, ...limits.env, PWD: limits.cwd },
    timeoutMs: limits.timeoutSeconds * 1000,
  });
  return { ...result, stdout: decodeText(result.stdout), stderr: decodeText(result.stderr) };
}

function defaultShell({ host: { env } }: Context): string {
  const bash = findProgram("bash", env);
  if (process.platform !== "win32") return bash ?? findProgram("sh", env) ?? "/bin/sh";
  return bash && !isWslLauncher(bash) ? bash : (findProgram("sh", env) ?? systemProgram("cmd.exe", env));
}

/** Shell built-ins and keywords that also exist as programs, which behave a little differently. */
const SHELL_OWN =
  /^(?:alias|bg|cd|command|echo|false|fc|fg|getopts|hash|jobs|kill|printf|pwd|read|test|time|true|type|ulimit|umask|unalias|wait)$/;

/** The program and arguments of a line in which a shell would find nothing to do but start them. */
function plainWords(command: string, { host: { env } }: Context): string[] | undefined {
  if (process.platform === "win32" || env.BASH_ENV || !/^[a-z][\w.-]*(?: +[\w.,:=/@%+-]+)*$/i.test(command))
    return undefined;
  const [name = "", ...args] = command.split(/ +/);
  const hasRelativeFolder = env.PATH?.split(":").some((folder) => !folder.startsWith("/"));
  if (SHELL_OWN.test(name) || hasRelativeFolder || env[`BASH_FUNC_${name}%%`]) return undefined;
  return findProgram(name, env) ? [name, ...args] : undefined;
}

/** Runs a command line in the configured shell. The caller has checked the gates. */
export async function runShell(command: string, limits: CommandLimits, ctx: Context): Promise<CommandResult> {
  const shell = ctx.setting(CORE.shell);
  const words = shell === null ? plainWords(command, ctx) : undefined;
  // As in make, a plain command skips the shell, whose start can take longer than the command. What cannot be
  // started this way, such as a script with no `#!` line, still gets one.
  const direct = words && (await runWords(words, limits, ctx).catch(() => undefined));
  return direct ?? runWords(shellWords(shell ?? defaultShell(ctx), command), limits, ctx);
}
