import { dirname, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { workspaceHash } from "../../core/workspace.ts";
import { Failure } from "../../system/failure.ts";
import { exists, readBytes } from "../../system/files.ts";
import { moveFile, removeEmptyFolder, removeFile, sweepTemporaries, writeFile } from "../../system/writes.ts";
import { MAX_OUTPUT_BYTES, saveCopy } from "../documents/store.ts";
import { type Disk, mayHoldOutput } from "./disk.ts";
import { digestOf, MANIFEST } from "./manifest.ts";
import type { Change, Conflict } from "./plan.ts";

// Before a sync writes anything it notes what it will change. The note is `pending.json` until the last write,
// then `last.json`. It serves `--undo`, and tells the sync after a kill which files are ours.

const VERSION = 1;

interface Step {
  /** Base 64. Absent when there was no file. */
  before?: string;
  mode?: number;
  /** A digest. Absent when the file was removed. */
  after?: string;
}

export interface Journal {
  version: number;
  steps: Record<string, Step>;
  /** The saved copy of each hand-written file that an output replaced. These outlive later syncs. */
  originals: Record<string, string>;
}

function journalPath(name: "pending" | "last", ctx: Context): string {
  return join(ctx.stateDir, "agent-sync", workspaceHash(ctx.workspace), `${name}.json`);
}

export function readJournal(name: "pending" | "last", ctx: Context): Journal | undefined {
  const path = journalPath(name, ctx);
  const text = readTextIfPresent(path, MAX_OUTPUT_BYTES);
  if (text === undefined) return undefined;
  try {
    const journal = JSON.parse(text) as Journal;
    if (journal.version === VERSION && journal.steps && journal.originals) return journal;
  } catch {
    // Reported below.
  }
  ctx.warn(`skipped ${path}: it is damaged, or from a newer Perseus`);
  return undefined;
}

function carryOut(changes: readonly Change[], disk: Disk): void {
  for (const { path, after, mode, isShared } of changes) {
    const absolute = disk.absolute(path);
    if (after) writeFile(absolute, after, { mode, disposable: !isShared });
    else {
      removeFile(absolute);
      for (let folder = dirname(absolute); folder !== disk.workspace && removeEmptyFolder(folder); )
        folder = dirname(folder);
    }
  }
}

/** Gives the saved copy of each file in which a person's work was replaced. */
export function applyChanges(changes: readonly Change[], disk: Disk, ctx: Context): Map<string, string> {
  const copies = new Map<string, string>();
  const killed = readJournal("pending", ctx);
  if (changes.length === 0 && !killed) return copies;
  const journal = killed ?? { version: VERSION, steps: {}, originals: readJournal("last", ctx)?.originals ?? {} };
  for (const folder of new Set(Object.keys(journal.steps).map((path) => dirname(disk.absolute(path)))))
    sweepTemporaries(folder);
  for (const { path, before, after, displaces } of changes) {
    if (displaces && before) copies.set(path, saveCopy(disk.absolute(path), before.bytes, ctx));
    if (displaces === "hand-written") journal.originals[path] = copies.get(path) ?? "";
    else if (!before || displaces) delete journal.originals[path];
    const earlier = journal.steps[path];
    const continues = earlier && earlier.after === (before && digestOf(before.bytes));
    const start = continues
      ? earlier
      : { before: before && Buffer.from(before.bytes).toString("base64"), mode: before?.mode };
    journal.steps[path] = { ...start, after: after && digestOf(after) };
  }
  writeFile(journalPath("pending", ctx), JSON.stringify(journal), { private: true, disposable: copies.size === 0 });
  carryOut(changes, disk);
  moveFile(journalPath("pending", ctx), journalPath("last", ctx));
  return copies;
}

/** The changes that take the last sync back. A file that changed since then is a conflict. */
export function planUndo(disk: Disk, force: boolean, ctx: Context): { changes: Change[]; conflicts: Conflict[] } {
  const journal = readJournal("pending", ctx) ?? readJournal("last", ctx);
  if (!journal || Object.keys(journal.steps).length === 0) {
    throw new Failure("there is no sync to undo", {
      hint: "Only the last sync that changed this folder can be taken back.",
    });
  }
  const [changes, conflicts]: [Change[], Conflict[]] = [[], []];
  for (const [path, step] of Object.entries(journal.steps)) {
    if (disk.resolve(path) !== path || !(path === MANIFEST || mayHoldOutput(path))) {
      conflicts.push({ path, reason: "link" });
      continue;
    }
    const copy = journal.originals[path];
    const original = copy && exists(copy) ? readBytes(copy, MAX_OUTPUT_BYTES) : undefined;
    const after = original ?? (step.before === undefined ? undefined : Buffer.from(step.before, "base64"));
    const before = disk.read(path);
    if (before && after ? Buffer.compare(before.bytes, after) === 0 && before.mode === step.mode : before === after)
      continue;
    const displaces = before && digestOf(before.bytes) !== step.after ? "hand-edited" : undefined;
    if (displaces && !force) conflicts.push({ path, reason: displaces });
    // What returns may be a person's only copy.
    else changes.push({ path, before, after, mode: step.mode, displaces, isShared: true });
  }
  return { changes, conflicts };
}

/** With conflicts left the note stays, so that `--undo --force` can finish. */
export function applyUndo(
  changes: readonly Change[],
  isComplete: boolean,
  disk: Disk,
  ctx: Context,
): Map<string, string> {
  const copies = new Map<string, string>();
  for (const { path, before, displaces } of changes) {
    if (displaces && before) copies.set(path, saveCopy(disk.absolute(path), before.bytes, ctx));
  }
  carryOut(changes, disk);
  const journal = readJournal("pending", ctx) ?? readJournal("last", ctx);
  if (!journal || !isComplete) return copies;
  for (const path of Object.keys(journal.steps)) delete journal.originals[path];
  writeFile(journalPath("last", ctx), JSON.stringify({ ...journal, steps: {} }), { private: true });
  removeFile(journalPath("pending", ctx));
  return copies;
}
