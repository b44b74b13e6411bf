import { dirname } from "node:path";
import { openFile } from "./files.ts";

export interface Asset {
  size: number;
  read(start: number, length: number): Uint8Array;
}

/**
 * Opens a file imported `with { type: "file" }`, for reads of a few bytes at a time. Reading an embedded file whole
 * copies it, at about 1 ms and 2 MB of memory a megabyte; a slice touches only its own pages.
 */
export function openAsset(path: string): Asset {
  if (!Bun.isStandaloneExecutable) return openFile(path);
  // An embedded file has no descriptor. It lies in memory, so the promise of a slice's bytes is settled from the start.
  const file = Bun.file(path);
  return {
    size: file.size,
    read: (start, length) => Bun.peek(file.slice(start, start + length).bytes()) as Uint8Array,
  };
}

/** Needs Bun itself, so only the build and a run from source can call it. */
function runBun(args: string[], cwd: string): string {
  const run = Bun.spawnSync([process.execPath, ...args], { cwd, stdio: ["ignore", "pipe", "pipe"] });
  if (run.exitCode !== 0) throw new Error(`${cwd} does not build:\n${run.stderr}`);
  return run.stdout.toString();
}

/** The folder's `main.tsx` as one script. */
export function bundleForBrowser(folder: string): string {
  return runBun(["build", "main.tsx", "--target=browser", "--production"], folder);
}

/** What a script of the build prints. */
export function outputOfScript(path: string): string {
  return runBun([path], dirname(path)).trim();
}
