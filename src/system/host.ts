import { readSync, writeSync } from "node:fs";
import { errorCode, Failure, systemFailure } from "./failure.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

/** All that a command knows of its process. Tests and servers supply their own. */
export interface Host {
  cwd: string;
  env: Environment;
  stdout(text: string): void;
  stderr(text: string): void;
  readStdin(maxBytes: number): Uint8Array;
  /** What has come by the end of input or after `waitMs`, for a caller that may leave the pipe open. */
  readStdinWithin?(maxBytes: number, waitMs: number): Promise<Uint8Array>;
  isTerminal(stream: "stdin" | "stdout" | "stderr"): boolean;
  /** Long computation calls this between its steps. It throws when a step of `expectedMs` would end too late. */
  checkDeadline?: (expectedMs?: number) => void;
}

const DESCRIPTORS = { stdin: 0, stdout: 1, stderr: 2 } as const;
const CHUNK_BYTES = 65_536;

// Descriptors are used directly because touching `process.stdout` costs more than a whole render.
function writeAll(descriptor: number, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length; ) {
    try {
      written += writeSync(descriptor, bytes, written);
    } catch (error) {
      if (errorCode(error) === "EAGAIN") Bun.sleepSync(1);
      else if (errorCode(error) === "EPIPE" || descriptor === DESCRIPTORS.stderr) return;
      else throw systemFailure("write", "standard output", error);
    }
  }
}

function readStdin(maxBytes: number): Uint8Array {
  const chunks: Uint8Array[] = [];
  for (let total = 0; ; ) {
    const chunk = new Uint8Array(CHUNK_BYTES);
    let count = 0;
    try {
      count = readSync(DESCRIPTORS.stdin, chunk);
    } catch (error) {
      if (errorCode(error) === "EAGAIN") {
        Bun.sleepSync(1);
        continue;
      }
      // Windows reports the end of a pipe as an error.
      if (errorCode(error) !== "EOF") throw systemFailure("read", "standard input", error);
    }
    if (count === 0) return Buffer.concat(chunks);
    total += count;
    if (total > maxBytes) {
      throw new Failure(`standard input is over the limit of ${maxBytes} bytes`, { hint: "Send less." });
    }
    chunks.push(chunk.subarray(0, count));
  }
}

async function readStdinWithin(maxBytes: number, waitMs: number): Promise<Uint8Array> {
  const reader = Bun.stdin.stream().getReader();
  const timer = setTimeout(() => reader.cancel(), waitMs);
  const chunks: Uint8Array[] = [];
  for (let total = 0; total < maxBytes; ) {
    const { value } = await reader.read();
    if (!value) break;
    chunks.push(value);
    total += value.length;
  }
  clearTimeout(timer);
  return Buffer.concat(chunks);
}

export function processHost(): Host {
  return {
    cwd: process.cwd(),
    env: process.env,
    stdout: (text) => writeAll(DESCRIPTORS.stdout, text),
    stderr: (text) => writeAll(DESCRIPTORS.stderr, text),
    readStdin,
    readStdinWithin,
    isTerminal: (stream) => (require("node:tty") as typeof import("node:tty")).isatty(DESCRIPTORS[stream]),
  };
}

export function homeFolder(env: Environment): string {
  const named = process.platform === "win32" ? (env.USERPROFILE ?? env.HOME) : env.HOME;
  try {
    return named || (require("node:os") as typeof import("node:os")).homedir();
  } catch {
    // A user that the system does not know gets the root folder, as container runtimes give it.
    return "/";
  }
}
