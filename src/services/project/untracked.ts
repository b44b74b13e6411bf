// The survey of a folder where git tracks nothing, which takes a walk.
import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { FolderEntry } from "../../system/files.ts";
import { isSettled, visitFacts } from "../../system/folder-facts.ts";
import { openFolder } from "../../system/walk.ts";
import type { Asker } from "./project-files.ts";
import type { Survey } from "./survey.ts";

const LIMITS = { maxDepth: 12, maxNames: 2000 };
/** Fewer folders are walked as fast as a record of them is read. */
const MIN_STAMPED_FOLDERS = 20;

export interface Walk {
  survey: Survey;
  /** The folders that were opened, from the top. */
  opened: string[];
  /** Their times of change. Absent where those cannot vouch for the survey. */
  stamp?: string;
}

/** A source asks for the commands and for the layout, and one walk serves both. */
const WALKS = new WeakMap<Context, Map<string, Walk>>();

/** Undefined when a folder changed too near to `time`, or after it. */
function stampOf(folder: string, opened: readonly string[], time: number): string | undefined {
  const times: number[] = [];
  visitFacts(folder, opened, (_, { ctimeMs }) => times.push(ctimeMs));
  const isSteady = times.every((changed) => changed < time && isSettled(changed, time));
  return isSteady ? Bun.hash(new Float64Array(times)).toString(36) : undefined;
}

function walk(folder: string, ctx: Context, isCommitted: Asker["isCommitted"]): Walk {
  const { isForeignFolder, surveyPaths } = require("./survey.ts") as typeof import("./survey.ts");
  const startedAt = Date.now();
  const opened: string[] = [];
  const paths: string[] = [];
  const skips = (entry: FolderEntry, way: string): boolean =>
    entry.isDirectory() &&
    (isForeignFolder(entry.name) ||
      /^(?:target|build|obj)$/.test(entry.name) ||
      isCommitted?.(join(folder, way, entry.name)) === false);
  // The folders of a home are not the parts of one project.
  const limits = folder === ctx.home ? { maxDepth: 0 } : LIMITS;
  // Level by level, so that one large folder does not use up the names before its neighbours are seen.
  const queue = [openFolder(folder, { ...limits, skips, unreadable() {} })];
  for (const { way, files, folders, open } of queue) {
    queue.push(...folders.flatMap((name) => open(name) ?? []));
    opened.push(way.slice(0, -1) || ".");
    for (const { name } of files) paths.push(way + name);
  }
  // What git would commit rests on its ignore files too.
  const isStamped = !isCommitted && opened.length >= MIN_STAMPED_FOLDERS;
  return { survey: surveyPaths(paths), opened, stamp: isStamped ? stampOf(folder, opened, startedAt) : undefined };
}

/** An `earlier` walk serves while no name has come to or gone from its folders. */
export function walkUntracked(folder: string, ctx: Context, { dependOn, isCommitted }: Asker, earlier?: Walk): Walk {
  const found = WALKS.getOrInsert(ctx, new Map()).getOrInsertComputed(`${!!isCommitted} ${folder}`, (): Walk => {
    const holds = !isCommitted && earlier?.stamp && earlier.stamp === stampOf(folder, earlier.opened, Date.now());
    return holds ? earlier : walk(folder, ctx, isCommitted);
  });
  for (const way of found.opened) dependOn?.("directory", join(folder, way));
  return found;
}
