import { cpSync } from "node:fs";
import { tryTo } from "./failure.ts";

/** Copies a file with its mode, or a link as it is written, and makes the folders on the way. */
export function copyEntry(from: string, to: string): void {
  tryTo("copy", from, () => cpSync(from, to, { recursive: true, verbatimSymlinks: true }));
}
