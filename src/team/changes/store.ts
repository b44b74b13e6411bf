import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { readRecords } from "../../core/records.ts";
import { readText } from "../../core/text-files.ts";
import { Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { writeFile } from "../../system/writes.ts";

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

function snapshotPath(ctx: Context): string {
  return join(ctx.setting(CORE.cacheDir), `context-diff-${ctx.identity.key}.json`);
}

function isSnapshot(value: Partial<Snapshot> | null): value is Snapshot {
  if (value?.schema !== FORMAT_VERSION || !value.tasks || !value.checkpoints) return false;
  const texts = [
    value.taken_at,
    value.git?.branch,
    value.git?.head,
    value.checkpoints.latest,
    ...Object.values(value.tasks),
  ];
  return (
    texts.every((text) => typeof (text ?? "") === "string") && Array.isArray(value.inbox) && Array.isArray(value.vault)
  );
}

function parseSnapshot(path: string): Snapshot {
  const text = readText(path);
  try {
    const value = JSON.parse(text);
    if (isSnapshot(value)) return value;
  } catch {
    // Reported below, with the other kinds of damage.
  }
  throw new Failure(`it is not in format ${FORMAT_VERSION}`, {
    place: { file: path },
    hint: "A new one takes its place.",
  });
}

export function readBaseline(ctx: Context): Snapshot | undefined {
  return readRecords([snapshotPath(ctx)].filter(exists), "baseline", parseSnapshot, ctx)[0];
}

export function writeBaseline(snapshot: Snapshot, ctx: Context): void {
  // Data from an earlier release follows a move from now on. With none at stake, a hook leaves git's folder alone.
  if (snapshot.checkpoints.count > 0 || snapshot.inbox.length > 0) ctx.identity.settle();
  writeFile(snapshotPath(ctx), `${JSON.stringify(snapshot)}\n`, { private: true, disposable: true });
}
