import type { Context } from "../../core/context.ts";
import { runWords } from "../../core/shell.ts";
import { configuredProgram } from "../../services/workers/store.ts";
import { Failure } from "../../system/failure.ts";
import type { Environment } from "../../system/host.ts";
import { oneLine } from "../../text/markdown.ts";

const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;

/** The failure code of a program that was ended part-way, whose work may or may not have been done. */
export const CUT_SHORT = "ETIMEDOUT";

/** 255 is left out: ssh and many scripts exit with it. */
export function wasSignalled(exitCode: number): boolean {
  return exitCode > 128 && exitCode < 255;
}

const MAX_GIST_LENGTH = 300;
/** Stack frames, and what runtimes print around them. */
const TRACE_LINE = /^\s+(?:at |File "|from \S+:\d)|^[\s^~]*$|^(?:Node\.js|Bun) v\d/;
const ERROR_LINE = /^(?:[\w.]*(?:error|exception)|fatal|panic)\b/i;

/** What went wrong, from a program's error output. Node prints that before its stack, and Python after. */
export function gistOfError(output: string): string {
  const lines = Bun.stripANSI(output.slice(-65_536))
    .split(/\r?\n/)
    .filter((line) => !TRACE_LINE.test(line));
  const start = lines.findLastIndex((line) => ERROR_LINE.test(line));
  if (start >= 0) return oneLine(lines.slice(start).join(" "), MAX_GIST_LENGTH);
  const text = oneLine(lines.join(" "));
  const half = MAX_GIST_LENGTH / 2;
  return text.length > MAX_GIST_LENGTH ? `${text.slice(0, half)} … ${text.slice(-half)}`.toWellFormed() : text;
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
