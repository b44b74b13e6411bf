import { dirname } from "node:path";
import type { Context } from "../../core/context.ts";
import { errorCode, Failure } from "../../system/failure.ts";
import { exists, readBytes } from "../../system/files.ts";
import { replaceUnlessChanged } from "../../system/replace.ts";
import { createFile, removeEmptyFolder, removeFile, type WriteOptions } from "../../system/writes.ts";
import { MAX_OWNED_BYTES, saveCopy } from "./store.ts";

// Every change to a file outside the state folder is planned as a value and carried out here. A plan compares
// three states: the one wanted, the one on disk, and the one that Perseus last wrote.

/** How often a plan is made again for a file that keeps changing. */
const MAX_ATTEMPTS = 20;

export interface FileChange {
  /** Absolute, with links resolved: see `guardedPath`. */
  path: string;
  /** What the plan found there. Undefined stands for no file, here and in `after`. */
  before: Uint8Array | undefined;
  after: Uint8Array | undefined;
  /** `before` holds a person's work, and is saved for `perseus restore`. */
  savesCopy?: boolean;
  write?: WriteOptions;
  /** The folders that a removal leaves empty go too, up to the first of these. */
  keptFolders?: readonly string[];
}

export interface FilePlan<Change extends FileChange = FileChange> {
  changes: readonly Change[];
  /** Notes what is about to be written, so that the run after a kill knows it for ours. */
  beforeWriting?(copies: ReadonlyMap<string, string>): void;
  afterWriting?(): void;
}

export interface Applied<Plan extends FilePlan> {
  /** The last one made. */
  plan: Plan;
  /** What was changed, or in a dry run what would be. */
  changes: Plan["changes"][number][];
  /** The saved copy of each file that has one, by the file's path. */
  copies: Map<string, string>;
}

export function actualBytes(path: string, maxBytes: number = MAX_OWNED_BYTES): Uint8Array | undefined {
  return exists(path) ? readBytes(path, maxBytes) : undefined;
}

export function isSameContent(a: Uint8Array | undefined, b: Uint8Array | undefined): boolean {
  return a && b ? Buffer.compare(a, b) === 0 : a === b;
}

let holdsLock = false;

/** One lock for all owned files, since links let commands and workspaces meet in one file. It can be nested. */
export function withOwnedFiles<T>(ctx: Context, work: () => T): T {
  if (holdsLock) return work();
  let hasStarted = false;
  const run = (): T => {
    hasStarted = holdsLock = true;
    try {
      return work();
    } finally {
      holdsLock = false;
    }
  };
  try {
    return ctx.locked("owned files", run);
  } catch (error) {
    if (hasStarted || errorCode(error) === "SQLITE_BUSY") throw error;
    // A read-only state folder has no locks. Each file is still compared with the plan just before it is replaced.
    return run();
  }
}

/** False when the file is no longer what the plan found, and nothing of it was lost. */
function carryOut({ path, before, after, write }: FileChange, ctx: Context): boolean {
  if (!before) return !after || createFile(path, after, write);
  if (!after) return isSameContent(actualBytes(path), before) && removeFile(path);
  let result = replaceUnlessChanged(path, before, after, write);
  if (typeof result === "string") return result === "replaced";
  // Somebody saved the file in the instant of the rename. Their version goes back, unless they have saved again.
  for (let placed = after; typeof result !== "string"; ) {
    const { late } = result;
    saveCopy(path, late, ctx);
    result = replaceUnlessChanged(path, placed, late);
    placed = late;
  }
  return false;
}

function removeEmptiedFolders(changes: readonly FileChange[]): void {
  for (const { path, after, keptFolders } of changes) {
    if (after || !keptFolders) continue;
    for (let folder = dirname(path); !keptFolders.includes(folder) && removeEmptyFolder(folder); )
      folder = dirname(folder);
  }
}

/**
 * Makes the plan under the lock and carries it out. When a file changes meanwhile, the plan is made again, so
 * `makePlan` must read the disk afresh and write nothing. A dry run only makes the plan.
 */
export function applyPlan<Plan extends FilePlan>(
  makePlan: () => Plan,
  ctx: Context,
  { dryRun = false }: { dryRun?: boolean } = {},
): Applied<Plan> {
  const copies = new Map<string, string>();
  if (dryRun) {
    const plan = makePlan();
    return { plan, changes: [...plan.changes], copies };
  }
  return withOwnedFiles(ctx, () => {
    const done = new Map<string, FileChange>();
    for (let attempt = 1; ; attempt++) {
      const plan = makePlan();
      for (const { path, before, savesCopy } of plan.changes)
        if (before && savesCopy) copies.set(path, saveCopy(path, before, ctx));
      plan.beforeWriting?.(copies);
      const overtaken = plan.changes.find((change) => !(carryOut(change, ctx) && done.set(change.path, change)));
      if (!overtaken) {
        removeEmptiedFolders([...done.values()]);
        plan.afterWriting?.();
        return { plan, changes: [...done.values()], copies };
      }
      if (attempt === MAX_ATTEMPTS) {
        throw new Failure(`another program keeps changing ${overtaken.path}, so it was left alone`, {
          hint: "Try again when that program is done.",
        });
      }
    }
  });
}
