import { openFile } from "./files.ts";

/**
 * Opens a file imported `with { type: "file" }`, for reads of a few bytes at a time. Reading an embedded file whole
 * copies it, at about 1 ms and 2 MB of memory a megabyte; a slice touches only its own pages.
 */
export function openAsset(path: string): { read(start: number, length: number): Uint8Array } {
  if (!Bun.isStandaloneExecutable) return openFile(path);
  // An embedded file has no descriptor. It lies in memory, so the promise of a slice's bytes is settled from the start.
  const file = Bun.file(path);
  return { read: (start, length) => Bun.peek(file.slice(start, start + length).bytes()) as Uint8Array };
}

/** The folder's `main.tsx` as one script. It needs Bun itself, so only the build and a run from source can call it. */
export function bundleForBrowser(folder: string): string {
  const build = Bun.spawnSync([process.execPath, "build", "main.tsx", "--target=browser", "--production"], {
    cwd: folder,
    stdio: ["ignore", "pipe", "pipe"],
  });
  if (build.exitCode !== 0) throw new Error(`${folder} does not build:\n${build.stderr}`);
  return build.stdout.toString();
}
