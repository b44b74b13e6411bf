import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { isMap, isText, optional, StoredJson } from "../../core/stored-json.ts";

export const FORMAT_VERSION = 1;

/** In the shape that the Python Perseus stores. */
export interface Snapshot {
  schema: number;
  taken_at: string;
  git?: { branch?: string | null; head?: string | null } | null;
  /** Each task's status by its id. */
  tasks: Record<string, string>;
  inbox: string[];
  checkpoints: { count: number; latest?: string | null; ids?: string[] };
  vault: string[];
}

const holdsText = (value: unknown, keys?: string[]): boolean =>
  isMap(value) && (keys ?? Object.keys(value)).every((key) => optional(isText)(value[key]));

const BASELINE = new StoredJson<Snapshot>({
  version: { schema: FORMAT_VERSION },
  shape: {
    taken_at: optional(isText),
    git: optional((git) => holdsText(git, ["branch", "head"])),
    tasks: holdsText,
    inbox: Array.isArray,
    checkpoints: (checkpoints) => holdsText(checkpoints, ["latest"]),
    vault: Array.isArray,
  },
});

function snapshotPath(ctx: Context): string {
  return join(ctx.setting(CORE.cacheDir), `context-diff-${ctx.identity.key}.json`);
}

export function readBaseline(ctx: Context): Snapshot | undefined {
  return BASELINE.read(snapshotPath(ctx));
}

export function writeBaseline(snapshot: Snapshot, ctx: Context): void {
  // Data from an earlier release follows a move from now on. With none at stake, a hook leaves git's folder alone.
  if (snapshot.checkpoints.count > 0 || snapshot.inbox.length > 0) ctx.identity.settle();
  BASELINE.write(snapshotPath(ctx), snapshot);
}
