import { closeSync, fstatSync, fsyncSync, openSync, readSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { systemFailure } from "./failure.ts";
import { makeFolder } from "./writes.ts";

const NEWLINE = 10;

function endsMidLine(descriptor: number): boolean {
  const { size } = fstatSync(descriptor);
  const last = new Uint8Array(1);
  return size > 0 && readSync(descriptor, last, 0, 1, size - 1) === 1 && last[0] !== NEWLINE;
}

/** Adds to a private log and flushes it. A line that a killed writer left torn is ended first, so it spoils no other. */
export function appendLines(path: string, lines: readonly string[], { flush = true } = {}): void {
  makeFolder(dirname(path), { private: true });
  try {
    const descriptor = openSync(path, "a+", 0o600);
    try {
      writeFileSync(descriptor, `${endsMidLine(descriptor) ? "\n" : ""}${lines.join("\n")}\n`);
      if (flush) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    throw systemFailure("write", path, error);
  }
}
