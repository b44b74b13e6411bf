import type { Context } from "../../core/context.ts";
import { appendLines } from "../../system/append.ts";
import { describeError } from "../../system/failure.ts";

const MAX_LOG_LENGTH = 16 * 1024 * 1024;
const MAX_HELD_LENGTH = 64 * 1024;
const TAIL_LENGTH = 16 * 1024;

type Stream = "stdout" | "stderr";

/** How much can be masked now. A secret must not be cut in two, so whole lines go, and a private key goes whole. */
function settledLength(text: string): number {
  const lines = text.lastIndexOf("\n") + 1;
  const key = text.lastIndexOf("-----BEGIN ", lines);
  const settled = key >= 0 && !text.slice(key, lines).includes("-----END ") ? text.lastIndexOf("\n", key) + 1 : lines;
  if (text.length - settled <= MAX_HELD_LENGTH) return settled;
  const words = Math.max(lines, text.lastIndexOf(" ") + 1);
  return text.length - words <= MAX_HELD_LENGTH ? words : text.length;
}

/** Masks a program's output as it comes, adds it to a file, and remembers only the end. */
export class OutputLog {
  readonly tails: Record<Stream, string> = { stdout: "", stderr: "" };
  private readonly held: Record<Stream, string> = { stdout: "", stderr: "" };
  private readonly decoders = { stdout: new TextDecoder(), stderr: new TextDecoder() };
  private room = MAX_LOG_LENGTH;

  constructor(
    private readonly path: string,
    private readonly ctx: Context,
  ) {}

  add(stream: Stream, chunk: Uint8Array): void {
    this.held[stream] += this.decoders[stream].decode(chunk, { stream: true });
    this.release(stream, settledLength(this.held[stream]));
  }

  finish(): void {
    for (const stream of ["stdout", "stderr"] as const) this.release(stream, this.held[stream].length);
  }

  private release(stream: Stream, length: number): void {
    if (length === 0) return;
    const text = this.ctx.redact(Bun.stripANSI(this.held[stream].slice(0, length)));
    this.held[stream] = this.held[stream].slice(length);
    this.tails[stream] = (this.tails[stream] + text).slice(-TAIL_LENGTH);
    if (this.room <= 0) return;
    this.room -= text.length;
    try {
      appendLines(this.path, [text.replace(/\n$/, ""), ...(this.room > 0 ? [] : ["[The log is full and ends here.]"])]);
    } catch (error) {
      // The work is under way, and its result matters more than its log.
      this.room = 0;
      this.ctx.warn(describeError(error));
    }
  }
}
