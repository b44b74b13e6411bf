// Which paths git tracks. They are read from its index, and git is asked only when that cannot be done.
import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { type IndexedPaths, readIndex } from "../../system/git-index.ts";
import { type Repository, readGitFile } from "./repository.ts";

export function indexFile({ gitDir }: Repository): string {
  return join(gitDir, "index");
}

function indexedPaths(repository: Repository, ctx: Context): IndexedPaths {
  const isSha256 = /^\s*objectformat\s*=\s*sha256/im.test(readGitFile(join(repository.commonDir, "config")) ?? "");
  return (
    readIndex(indexFile(repository), isSha256 ? 32 : 20) ??
    (require("./run-git.ts") as typeof import("./run-git.ts")).listIndex(repository, ctx)
  );
}

/** Tells whether git tracks a path from the top of the work tree, or anything below it. Fails if git cannot say. */
export function trackedTest(repository: Repository, ctx: Context): (path: string) => boolean {
  const paths = indexedPaths(repository, ctx);
  const firstFrom = (wanted: string): string | undefined => {
    let low = 0;
    for (let high = paths.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if ((paths.at(middle) as string) < wanted) low = middle + 1;
      else high = middle;
    }
    return paths.at(low);
  };
  return (path) => {
    const bytes = Buffer.from(path).toString("latin1");
    return firstFrom(bytes) === bytes || (firstFrom(`${bytes}/`)?.startsWith(`${bytes}/`) ?? false);
  };
}

/** The tracked paths below a folder, from that folder on. The top of the work tree is `.`. */
export function trackedUnder(folder: string, repository: Repository, ctx: Context): string[] {
  const paths = indexedPaths(repository, ctx);
  const prefix = folder === "." ? "" : Buffer.from(`${folder}/`).toString("latin1");
  const found: string[] = [];
  for (let position = 0; position < paths.length; position++) {
    const path = paths.at(position) as string;
    if (path.startsWith(prefix)) found.push(path.slice(prefix.length));
  }
  return found.map((path) => (/[\x80-\xff]/.test(path) ? Buffer.from(path, "latin1").toString() : path));
}
