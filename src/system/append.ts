import { closeSync, fstatSync, fsyncSync, openSync, readSync, truncateSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { tryTo } from "./failure.ts";
import { makeFolder } from "./writes.ts";

const NEWLINE = 10;

function endsMidLine(descriptor: number, size: number): boolean {
  const last = new Uint8Array(1);
  return size > 0 && readSync(descriptor, last, 0, 1, size - 1) === 1 && last[0] !== NEWLINE;
}

/**
 * Adds to a private log that has one writer at a time, and flushes it. What a full disk cuts short is taken back.
 * A line that a killed writer left torn is ended first, so it spoils no other.
 */
export function appendLines(path: string, lines: readonly string[], { flush = true } = {}): void {
  makeFolder(dirname(path), { private: true });
  tryTo("write", path, () => {
    const descriptor = openSync(path, "a+", 0o600);
    const { size } = fstatSync(descriptor);
    try {
      writeFileSync(descriptor, `${endsMidLine(descriptor, size) ? "\n" : ""}${lines.join("\n")}\n`);
      if (flush) fsyncSync(descriptor);
    } catch (error) {
      // By path, since Windows cannot shorten a file through a handle that appends.
      if (fstatSync(descriptor).size > size) truncateSync(path, size);
      throw error;
    } finally {
      closeSync(descriptor);
    }
  });
}
