import type { Context } from "../../core/context.ts";
import type { CommandLimits, CommandResult } from "../../core/shell.ts";
import { Failure } from "../../system/failure.ts";
import { noteLine } from "../../text/markdown.ts";

/** Read past the cap, so that a secret which straddles it is seen whole. The longest is a private key. */
const LOOKAHEAD_BYTES = 24 * 1024;
const MAX_EVIDENCE_LINES = 20;
const MAX_EVIDENCE_LENGTH = 2000;

export interface Bounds {
  timeoutSeconds: number;
  maxBytes: number;
  /** What the user would raise, for messages. */
  timeoutName: string;
  maxBytesName: string;
}

export interface Output {
  text: string;
  /** Set when the output was cut. */
  cutMark?: string;
}

/** Without colours and other control codes, which mean nothing to a reader and could hide a secret from the rules. */
export function plainText(output: string): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it removes
  return Bun.stripANSI(output).replace(/[\x00-\x08\x0b-\x1f\x7f]/g, "");
}

/** The start of the output, masked. It stops where masking with and without the rest disagree: at a halved secret. */
function maskedHead(output: string, maxBytes: number, ctx: Context): string {
  const head = ctx.redact(plainText(Buffer.from(output).toString("utf8", 0, maxBytes)));
  const whole = ctx.redact(plainText(output));
  let agreed = 0;
  while (agreed < head.length && head[agreed] === whole[agreed]) agreed++;
  const lineEnd = head.lastIndexOf("\n", agreed);
  return head.slice(0, lineEnd > agreed / 2 ? lineEnd : agreed);
}

/** The last lines, where programs say what went wrong. */
function evidenceOf({ stdout, stderr }: CommandResult, ctx: Context): string | undefined {
  const all = ctx.redact([stdout, stderr].map((text) => plainText(text).trimEnd()).join("\n")).trim();
  const tail = all.slice(-MAX_EVIDENCE_LENGTH).split("\n").slice(-MAX_EVIDENCE_LINES).join("\n").toWellFormed();
  if (all === "") return undefined;
  return tail.length < all.length ? `… ${all.length - tail.length} earlier characters left out\n${tail}` : tail;
}

/** Runs something in the workspace and gives output that is fit to show. Throws when it failed. */
export async function captureOutput(
  run: (limits: CommandLimits) => Promise<CommandResult>,
  { timeoutSeconds, maxBytes, timeoutName, maxBytesName }: Bounds,
  ctx: Context,
): Promise<Output> {
  const result = await run({ cwd: ctx.workspace, timeoutSeconds, maxBytes: maxBytes + LOOKAHEAD_BYTES });
  if (result.ending === "timeout") {
    throw new Failure(`the command timed out after ${timeoutSeconds} s`, { hint: `Raise \`${timeoutName}\`.` });
  }
  if (result.ending === "exit" && result.exitCode !== 0) {
    throw new Failure(`the command exited with code ${result.exitCode}`, { evidence: evidenceOf(result, ctx) });
  }
  if (result.overflowed === "stderr") {
    throw new Failure(`the command wrote more than ${maxBytes} bytes to standard error`, {
      hint: `Quieten it, or raise \`${maxBytesName}\`.`,
    });
  }
  if (result.ending === "exit" && Buffer.byteLength(result.stdout) <= maxBytes)
    return { text: plainText(result.stdout) };
  return {
    text: maskedHead(result.stdout, maxBytes, ctx),
    cutMark: `Output truncated at ${maxBytes} bytes (\`${maxBytesName}\`).`,
  };
}

/** The output as a block of the document, in the shape that `present` gives it. */
export function asBlock({ text, cutMark }: Output, present: (text: string) => string): string {
  if (cutMark) return `${present(text)}\n\n${noteLine(cutMark)}`;
  return text.trim() === "" ? noteLine("The command printed nothing.") : present(text);
}
