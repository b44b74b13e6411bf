import { dirname, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { fileFacts, listNames } from "../../system/files.ts";
import { removeFile, sweepTemporaries } from "../../system/writes.ts";

const KINDS = ["index", "look", "hints"] as const;
const MAX_WORKSPACES = 32;

/** Where a workspace's index is, which of its conversations were read, or what the hook brought up there. */
export function cachePath(kind: (typeof KINDS)[number], ctx: Context): string {
  return join(ctx.setting(CORE.cacheDir), "suggest", `${ctx.identity.key}.${kind}`);
}

/** Worktrees come and go, so only the newest files of each kind are kept. */
export function pruneCache(ctx: Context): void {
  const folder = dirname(cachePath("index", ctx));
  const names = listNames(folder);
  sweepTemporaries(folder, names);
  for (const kind of KINDS) {
    const newestFirst = names
      .filter((name) => name.endsWith(`.${kind}`))
      .map((name) => ({ name, written: fileFacts(join(folder, name))?.mtimeMs ?? 0 }))
      .sort((a, b) => b.written - a.written);
    for (const { name } of newestFirst.slice(MAX_WORKSPACES)) removeFile(join(folder, name));
  }
}
