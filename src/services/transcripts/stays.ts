// A transcript names only a path. These records say which workspace was at a path at the time.
import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { ProjectFiles } from "../../core/identity-files.ts";
import { repositoryAt } from "../../core/repository.ts";
import { isMap, isNumber, isText, optional, StoredJson } from "../../core/stored-json.ts";
import { workspaceHash } from "../../core/workspace.ts";
import { catchFailure } from "../../system/failure.ts";
import { fileFacts } from "../../system/files.ts";

/** A workspace's time at one path, by the machine's real clock. The last stay has no end. */
export interface Stay {
  path: string;
  since: number;
  until?: number;
}

const isStay = (stay: unknown): boolean =>
  isMap(stay) && isText(stay.path) && isNumber(stay.since) && optional(isNumber)(stay.until);
const STAYS = new StoredJson<{ stays: Stay[] }>({
  version: 1,
  shape: { stays: (stays) => Array.isArray(stays) && stays.every(isStay) },
});
/** The keys of the workspaces that have been at a path, the latest last. */
const HOLDERS = new StoredJson<{ keys: string[] }>({
  version: 1,
  shape: { keys: (keys) => Array.isArray(keys) && keys.every((key) => /^[0-9a-f]{16}$/.test(key)) },
});

const staysPath = (key: string, ctx: Context): string => join(ctx.stateDir, "projects", "stays", `${key}.json`);
const holdersPath = (path: string, ctx: Context): string =>
  join(ctx.stateDir, "projects", "paths", `${workspaceHash(path)}.json`);
const holdersOf = (path: string, ctx: Context): string[] => HOLDERS.read(holdersPath(path, ctx))?.keys ?? [];

/** When what is now at `path` came there, after the workspace that was recorded there last. */
function arrivalAt(path: string, wasMoved: boolean, ctx: Context): number | undefined {
  const folder = fileFacts(path);
  if (!folder) return undefined;
  const recorded = fileFacts(holdersPath(path, ctx))?.mtimeMs ?? Number.POSITIVE_INFINITY;
  // A move changes a folder's status and not its content, and so shows until something in it changes.
  if (wasMoved || folder.ctimeMs > folder.mtimeMs) return Math.floor(folder.ctimeMs);
  if (folder.birthtimeMs > recorded) return Math.floor(folder.birthtimeMs);
  const made = fileFacts(repositoryAt(path)?.gitDir ?? path) ?? folder;
  const born = made.birthtimeMs || made.ctimeMs;
  return Math.floor(Number.isFinite(recorded) && born < recorded ? folder.ctimeMs : born);
}

function followsStranger(ctx: Context): boolean {
  const { key } = ctx.identity;
  const last = holdersOf(ctx.workspace, ctx).at(-1);
  if (last) return last !== key;
  const firstKey = workspaceHash(ctx.workspace);
  return key !== firstKey && new ProjectFiles(ctx.stateDir).holderOf(firstKey) !== undefined;
}

/** A stay ended when the next workspace came to its path, and at the latest now. */
function endOf({ path }: Stay, ctx: Context): number {
  const next = holdersOf(path, ctx).at(-1);
  const other = next && next !== ctx.identity.key ? STAYS.read(staysPath(next, ctx))?.stays : undefined;
  const arrival = other?.findLast((stay) => stay.path === path)?.since ?? arrivalAt(path, false, ctx);
  return Math.min(Date.now(), arrival || Number.POSITIVE_INFINITY);
}

/** For a workspace that left its first path with no stay recorded. Another may have passed through before it was made. */
function firstStay(path: string, ctx: Context): Stay {
  const born = fileFacts(ctx.identity.repository?.gitDir ?? ctx.workspace)?.birthtimeMs ?? 0;
  const others = holdersOf(path, ctx).flatMap((key) => STAYS.read(staysPath(key, ctx))?.stays ?? []);
  // A stay without a start of its own is the first at its path.
  return { path, since: others.some((stay) => stay.path === path && stay.since === 0) ? Math.floor(born) : 0 };
}

function reckon(ctx: Context): { stays: Stay[]; isRecorded: boolean } {
  const { key, keyPath } = ctx.identity;
  const recorded = STAYS.read(staysPath(key, ctx))?.stays;
  const known = recorded ?? (keyPath && keyPath !== ctx.workspace ? [firstStay(keyPath, ctx)] : []);
  const last = known.at(-1);
  if (last?.path === ctx.workspace) return { stays: known, isRecorded: true };
  const since = followsStranger(ctx) ? (arrivalAt(ctx.workspace, last !== undefined, ctx) ?? 0) : 0;
  const earlier = known
    .filter(({ path }) => since > 0 || path !== ctx.workspace)
    .map((stay) => ({ ...stay, until: stay.until ?? endOf(stay, ctx) }));
  return { stays: [...earlier, { path: ctx.workspace, since }], isRecorded: false };
}

/** Where this workspace has been, ending with where it is. */
export function staysOf(ctx: Context): Stay[] {
  return reckon(ctx).stays;
}

/** Makes this repository's conversations follow it, and keeps them from the next one at its path. */
export function recordStay(ctx: Context): void {
  if (ctx.leavesNoTrace || !ctx.identity.repository) return;
  const { stays, isRecorded } = reckon(ctx);
  if (isRecorded) return;
  ctx.identity.settle();
  const { id, key } = ctx.identity;
  if (id === undefined) return;
  // Where the state folder cannot be written, the workspace stays known by its path.
  catchFailure(() => {
    const keys = [...holdersOf(ctx.workspace, ctx).filter((other) => other !== key), key];
    HOLDERS.write(holdersPath(ctx.workspace, ctx), { keys }, { disposable: false });
    STAYS.write(staysPath(key, ctx), { stays }, { disposable: false });
  });
}

export function isDuring({ since, until }: Stay, time: number): boolean {
  return time >= since && (until === undefined || time < until);
}

/** Where the workspace that was at `path` at that time was last seen. */
export function lastPathOf(path: string, time: number, ctx: Context): string {
  for (const key of holdersOf(path, ctx).reverse()) {
    const stays = STAYS.read(staysPath(key, ctx))?.stays ?? [];
    if (stays.some((stay) => stay.path === path && isDuring(stay, time))) return (stays.at(-1) as Stay).path;
  }
  return path;
}
