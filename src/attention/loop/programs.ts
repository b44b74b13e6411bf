import type { Context } from "../../core/context.ts";
import { runWords } from "../../core/shell.ts";
import { gistOfError } from "../../services/workers/reply.ts";
import { configuredProgram } from "../../services/workers/store.ts";
import { Failure } from "../../system/failure.ts";
import type { Environment } from "../../system/host.ts";

const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;

/** The failure code of a program that was ended part-way, whose work may or may not have been done. */
export const CUT_SHORT = "ETIMEDOUT";

/** 255 is left out: ssh and many scripts exit with it. */
export function wasSignalled(exitCode: number): boolean {
  return exitCode > 128 && exitCode < 255;
}

export interface ProgramCall {
  /** The setting that names the program. */
  key: string;
  argv: readonly string[];
  timeoutSeconds: number;
  stdin?: string;
  env?: Environment;
}

/** Runs a configured program in the workspace, without a shell, and gives its output if it succeeds. */
export async function outputOf({ key, argv, timeoutSeconds, stdin, env }: ProgramCall, ctx: Context): Promise<string> {
  const [name = "", ...words] = argv;
  const limits = { cwd: ctx.workspace, timeoutSeconds, maxBytes: MAX_OUTPUT_BYTES, stdin, env };
  const { ending, exitCode, stdout, stderr } = await runWords(
    [configuredProgram(name, key, ctx), ...words],
    limits,
    ctx,
  );
  if (ending === "timeout") throw new Failure(`${name} timed out after ${timeoutSeconds} s`, { code: CUT_SHORT });
  if (ending === "overflow") throw new Failure(`${name} printed over ${MAX_OUTPUT_BYTES} bytes`, { code: CUT_SHORT });
  if (exitCode === 0) return stdout;
  const said = gistOfError(ctx.redact(stderr));
  const code = wasSignalled(exitCode) ? CUT_SHORT : undefined;
  throw new Failure(`${name} exited with code ${exitCode}${said && `: ${said}`}`, { code });
}
