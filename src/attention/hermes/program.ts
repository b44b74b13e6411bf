import type { Context } from "../../core/context.ts";
import { configuredHermesHome } from "../../core/hermes-home.ts";
import { expandPath } from "../../core/workspace.ts";
import { Failure } from "../../system/failure.ts";
import { findProgram, runProgram } from "../../system/processes.ts";
import { oneLine } from "../../text/markdown.ts";
import { KERYX } from "../settings.ts";

const TIMEOUT_MS = 30_000;
const MAX_OUTPUT_BYTES = 128 * 1024 * 1024;
const MAX_COMPLAINT_LENGTH = 300;
const DOCTOR_HINT = "Run `perseus keryx doctor`.";

export interface Reply {
  /** The command without its values, such as `hermes kanban block`, for messages. */
  name: string;
  /** 1 for a refusal, 2 for a usage error. */
  exitCode: number;
  stdout: string;
  stderr: string;
}

export function findHermes(ctx: Context): string | undefined {
  const named = ctx.setting(KERYX.hermesBin);
  return findProgram(/[\\/]/.test(named) ? expandPath(named, ctx.workspace, ctx.home) : named, ctx.host.env);
}

export function requireHermes(ctx: Context): string {
  const program = findHermes(ctx);
  if (program) return program;
  throw new Failure(`cannot find the Hermes program "${ctx.setting(KERYX.hermesBin)}"`, {
    hint: "Put it on PATH or set `keryx.hermes_bin`; or set `keryx.backend: embedded`.",
  });
}

/** Any exit code is a reply. Only a program that is missing, hangs or floods is a failure. */
export async function askHermes(ctx: Context, args: readonly string[]): Promise<Reply> {
  const name = ["hermes", ...(args[1] === "--board" ? [args[0], args[3]] : args.slice(0, 2))].join(" ");
  const { ending, exitCode, stdout, stderr } = await runProgram([requireHermes(ctx), ...args], {
    cwd: ctx.workspace,
    env: { ...ctx.host.env, HERMES_HOME: configuredHermesHome(ctx), NO_COLOR: "1", PYTHONIOENCODING: "utf-8" },
    timeoutMs: TIMEOUT_MS,
    maxBytes: MAX_OUTPUT_BYTES,
  });
  if (ending === "timeout")
    throw new Failure(`\`${name}\` did not finish in ${TIMEOUT_MS / 1000} s`, { hint: "It is safe to try again." });
  if (ending === "overflow")
    throw new Failure(`\`${name}\` printed more than ${MAX_OUTPUT_BYTES / 1024 / 1024} MiB`, { hint: DOCTOR_HINT });
  return { name, exitCode, stdout: Buffer.from(stdout).toString(), stderr: Buffer.from(stderr).toString() };
}

export function succeeded(reply: Reply): Reply {
  if (reply.exitCode === 0) return reply;
  // A traceback and a usage message both end with the cause. A refusal in JSON is on stdout.
  const cause = reply.stderr.trim().split("\n").at(-1) || reply.stdout.trim() || `exit code ${reply.exitCode}`;
  throw new Failure(`\`${reply.name}\` failed: ${oneLine(cause, MAX_COMPLAINT_LENGTH).replace(/\.$/, "")}`, {
    hint: DOCTOR_HINT,
  });
}

/** Lines before the JSON are skipped, because any plugin of Hermes can print as it loads. */
export function jsonIn<T>(reply: Reply, isExpected: (value: T) => boolean): T {
  const { stdout } = succeeded(reply);
  try {
    const value = JSON.parse(stdout.slice(Math.max(0, stdout.search(/^(?:\{\s*["}]|\[\s*[{\]])/m))));
    if (isExpected(value)) return value;
  } catch {
    // Reported below.
  }
  throw new Failure(`\`${reply.name}\` did not print the expected JSON`, { hint: DOCTOR_HINT });
}

type Channel = { id: string; name?: string };

/** Where Hermes can send, by platform. One with no channel is left out. */
export async function hermesChannels(ctx: Context, platform?: string): Promise<[string, Channel[]][]> {
  const reply = await askHermes(ctx, ["send", "--list", ...(platform ? [platform] : []), "--json"]);
  const { platforms } = jsonIn<{ platforms: Record<string, Channel[]> }>(reply, (value) =>
    Object.values(value.platforms).every(Array.isArray),
  );
  return Object.entries(platforms).filter(([, channels]) => channels.length > 0);
}

export function option(flag: string, value: string): string[] {
  return value.startsWith("-") ? [`${flag}=${value}`] : [flag, value];
}

/**
 * Text as an argument that cannot be read as a flag. Hermes trims the space again. A `--` would guard only against
 * its main parser, and it also looks through the raw arguments for `--profile`.
 */
export function operand(text: string): string {
  return text.startsWith("-") ? ` ${text}` : text;
}
