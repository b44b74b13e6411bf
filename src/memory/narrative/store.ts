import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { storedPath } from "../../core/gates.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { exists, fileFacts, listNames } from "../../system/files.ts";
import { splitFrontmatter } from "../../text/frontmatter.ts";
import { parseTimestamp } from "../../text/time.ts";
import { CHECKPOINTS } from "../checkpoints/settings.ts";
import { NARRATIVE_NAME, narrativeNames } from "../old-formats.ts";

export const NO_NARRATIVE = "No narrative in this workspace. `perseus checkpoint` starts one.";

export interface Narrative {
  path: string;
  /** The whole file. */
  text: string;
  body: string;
  /** Epoch milliseconds. */
  updated: number;
}

/** The file that exists under any name that a Python release gave it, else where a new one goes. */
export function narrativePath(ctx: Context): string {
  const pathOf = (hash: string): string => join(ctx.setting(CORE.memoryStore), `${hash}.md`);
  return storedPath(narrativeNames(ctx.identity).map(pathOf).find(exists) ?? pathOf(ctx.identity.key), ctx);
}

/** Of every project. */
export function allNarrativePaths(ctx: Context): string[] {
  const store = ctx.setting(CORE.memoryStore);
  return listNames(store)
    .flatMap((name) => (NARRATIVE_NAME.test(name) ? storedPath(join(store, name), ctx) : []))
    .sort();
}

/** For showing: the frontmatter is not parsed, so a mistake in it hides nothing. */
export function readNarrative(ctx: Context, path: string = narrativePath(ctx)): Narrative | undefined {
  const text = readTextIfPresent(path);
  if (!text?.trim()) return undefined;
  const parts = splitFrontmatter(text);
  const written = /^updated: *['"]?([^'"\n#]+)/im.exec(parts?.yaml ?? "")?.[1] ?? "";
  const updated = parseTimestamp(written, ctx.zone) ?? fileFacts(path)?.mtimeMs ?? 0;
  return { path, text, body: parts?.body ?? text, updated };
}

export function isStale({ updated }: Narrative, ctx: Context): boolean {
  return ctx.now() - updated > ctx.setting(CHECKPOINTS.ttl) * 1000;
}
