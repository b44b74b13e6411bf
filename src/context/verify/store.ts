// What the start hook says of the instructions that an assistant has loaded. The rest of the feature is loaded only when
// one of those files, a path that they name or the commit has changed.
import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { isText, isTexts, StoredJson } from "../../core/stored-json.ts";
import { VERSION } from "../../core/version.ts";
import { findRepository, readHead } from "../../services/git/store.ts";
import { catchFailure } from "../../system/failure.ts";
import { isInside } from "../../system/files.ts";
import { stampsHold } from "./stamps.ts";

export interface Outdated {
  lines: string[];
  stamps: [string, string][];
}

const LAST = new StoredJson<Outdated & { key: string }>({
  version: 1,
  shape: { key: isText, lines: isTexts, stamps: (value) => Array.isArray(value) && value.every(isTexts) },
});

/** A few list items, or none. `loaded` holds absolute paths. */
export async function outdatedInstructions(loaded: readonly string[], reader: string, ctx: Context): Promise<string[]> {
  const repository = findRepository(ctx);
  const own = loaded.filter((path) => isInside(ctx.workspace, path));
  const key = [VERSION, repository && (await readHead(repository, ctx)).commit, ctx.workspace, ...own].join("\n");
  const path = join(ctx.stateDir, "cache", "verify", `${ctx.identity.key}.${reader}.json`);
  const last = LAST.read(path);
  if (last?.key === key && stampsHold(repository?.workTree ?? ctx.workspace, last.stamps)) return last.lines;
  const fresh = (await import("./briefing.ts")).checkLoaded(own, ctx);
  if (!ctx.leavesNoTrace) catchFailure(() => LAST.write(path, { key, ...fresh }));
  return fresh.lines;
}
