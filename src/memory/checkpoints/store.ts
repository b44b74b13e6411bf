import type { Context } from "../../core/context.ts";
import { CheckpointFolder, GLOBAL_POINTER, type Scope } from "./folder.ts";
import { byTime, isSurelyBefore } from "./ids.ts";
import type { Checkpoint, CheckpointDraft } from "./record.ts";

export { byTime, compareIds, ID_PATTERN, stemOf } from "./ids.ts";
export type { Checkpoint } from "./record.ts";

export interface Selection {
  scope?: Scope;
  /** Only those written at or after this time. Files that are plainly older are not read. */
  since?: number;
  /** Files with other ids are not read. */
  isWanted?: (id: string) => boolean;
}

/** Oldest first, automatic ones included. */
export function listCheckpoints(ctx: Context, { scope, since, isWanted }: Selection = {}): Checkpoint[] {
  const folder = new CheckpointFolder(ctx, scope);
  return folder.ids
    .filter((id) => (isWanted?.(id) ?? true) && (since === undefined || !isSurelyBefore(id, since)))
    .flatMap((id) => folder.read(id) ?? [])
    .filter(({ written }) => since === undefined || written >= since)
    .sort(byTime);
}

/** The newest written checkpoint, or the newest automatic one when none was written. */
export function latestCheckpoint(ctx: Context, scope: Scope = "workspace"): Checkpoint | undefined {
  const folder = new CheckpointFolder(ctx, scope);
  const later = (a: Checkpoint | undefined, b: Checkpoint): Checkpoint => (a && byTime(a, b) > 0 ? a : b);
  let chosen: Checkpoint | undefined;
  let automatic: Checkpoint | undefined;
  for (const id of folder.ids) {
    if (chosen && isSurelyBefore(id, chosen.written)) break;
    const record = folder.read(id);
    if (record?.automatic) automatic = later(automatic, record);
    else if (record) chosen = later(chosen, record);
  }
  if (chosen) return chosen;
  // With the dated files lost or damaged, a pointer may hold the last copy.
  const global = folder.readPointer(GLOBAL_POINTER);
  if (scope === "all") return global ?? automatic;
  return folder.pointerRecords()[0] ?? (global && folder.owns(global) ? global : automatic);
}

export function isInWorkspace(record: Checkpoint, ctx: Context): boolean {
  return new CheckpointFolder(ctx).owns(record);
}

/** Masks and stores a checkpoint, tells the listeners, and then prunes. */
export async function writeCheckpoint(draft: CheckpointDraft, ctx: Context): Promise<Checkpoint> {
  return (await import("./write.ts")).write(draft, ctx);
}
