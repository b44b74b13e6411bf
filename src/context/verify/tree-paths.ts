// Paths that start at the top of the work tree, with forward slashes.
import { posix } from "node:path";

/** A name up to its first dot, so that `logger` and `logger.js` both find `logger.ts`. */
function stemOf(path: string): string {
  const start = path.lastIndexOf("/") + 1;
  const dot = path.indexOf(".", start + 1);
  return path.slice(start, dot < 0 ? undefined : dot);
}

/** Files and the folders above them, found by how their paths end. */
export class PathIndex {
  private readonly byStem = new Map<string, string[]>();

  constructor(files: Iterable<string>) {
    const folders = new Set<string>();
    for (const file of files) {
      for (let path = file; path !== "" && !folders.has(path); path = parentOf(path)) {
        if (path !== file) folders.add(path);
        const stem = stemOf(path);
        if (!this.byStem.get(stem)?.push(path)) this.byStem.set(stem, [path]);
      }
    }
  }

  withStemOf(path: string): readonly string[] {
    return this.byStem.get(stemOf(path)) ?? [];
  }

  endingIn(end: string): string[] {
    return this.withStemOf(end).filter((path) => path === end || path.endsWith(`/${end}`));
  }
}

export function parentOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf("/")));
}

/** A folder and those above it. The top is "". */
export function upFrom(folder: string): string[] {
  return folder === "" ? [""] : [folder, ...upFrom(parentOf(folder))];
}

/** Undefined when it leads out of the work tree. */
export function joined(folder: string, path: string): string | undefined {
  const whole = posix.join(folder || ".", path).replace(/\/$/, "");
  return whole === ".." || whole.startsWith("../") ? undefined : whole === "." ? "" : whole;
}
