import { findProgram, type RunResult, runProgram, shellWords } from "../system/processes.ts";
import { decodeText } from "../text/decode.ts";
import type { Context } from "./context.ts";
import { CORE } from "./core-settings.ts";

export interface CommandLimits {
  cwd: string;
  timeoutSeconds: number;
  maxBytes: number;
  stdin?: string;
}

export interface CommandResult extends Pick<RunResult, "ending" | "overflowed" | "exitCode"> {
  stdout: string;
  stderr: string;
}

export async function runWords(argv: string[], limits: CommandLimits, ctx: Context): Promise<CommandResult> {
  const result = await runProgram(argv, { ...limits, env: ctx.host.env, timeoutMs: limits.timeoutSeconds * 1000 });
  return { ...result, stdout: decodeText(result.stdout), stderr: decodeText(result.stderr) };
}

function defaultShell({ host: { env } }: Context): string {
  return findProgram("bash", env) ?? findProgram("sh", env) ?? (process.platform === "win32" ? "cmd.exe" : "/bin/sh");
}

/** Runs a command line in the configured shell. The caller has checked the gates. */
export function runShell(command: string, limits: CommandLimits, ctx: Context): Promise<CommandResult> {
  return runWords(shellWords(ctx.setting(CORE.shell) ?? defaultShell(ctx), command), limits, ctx);
}
