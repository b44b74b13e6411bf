import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { moveFile, removeFile, writeFile } from "../../system/writes.ts";
import { MAX_OWNED_BYTES } from "./store.ts";

// Before a sync writes anything it notes what it will change. The note is `pending.json` until the last write,
// then `last.json`. It serves `--undo` and `restore`, and tells the sync after a kill which files are ours.

const VERSION = 1;

interface JournalStep {
  /** Base 64. Absent when there was no file. */
  before?: string;
  mode?: number;
  /** A digest. Absent when the file was removed. */
  after?: string;
}

/** Both maps are by path from the top of the workspace. */
export interface Journal {
  steps: Record<string, JournalStep>;
  /** The saved copy of each hand-written file that an output replaced. These outlive later syncs. */
  originals: Record<string, string>;
}

export function journalPath(name: "pending" | "last", ctx: Context): string {
  return join(ctx.stateDir, "agent-sync", ctx.identity.key, `${name}.json`);
}

export function readJournal(name: "pending" | "last", ctx: Context): Journal | undefined {
  const path = journalPath(name, ctx);
  const text = readTextIfPresent(path, MAX_OWNED_BYTES);
  if (text === undefined) return undefined;
  try {
    const { version, steps, originals } = JSON.parse(text);
    if (version === VERSION && steps && originals) return { steps, originals };
  } catch {
    // Reported below.
  }
  ctx.warn(`skipped ${path}: it is damaged, or from a newer Perseus`);
  return undefined;
}

export function openJournal(journal: Journal, mustLast: boolean, ctx: Context): void {
  ctx.identity.settle();
  const text = JSON.stringify({ version: VERSION, ...journal });
  writeFile(journalPath("pending", ctx), text, { private: true, disposable: !mustLast });
}

export function closeJournal(ctx: Context): void {
  moveFile(journalPath("pending", ctx), journalPath("last", ctx));
}

/** After an undo, when only the originals of earlier syncs are left to remember. */
export function clearJournal({ steps, originals }: Journal, ctx: Context): void {
  const kept = Object.fromEntries(Object.entries(originals).filter(([path]) => !Object.hasOwn(steps, path)));
  writeFile(journalPath("last", ctx), JSON.stringify({ version: VERSION, steps: {}, originals: kept }), {
    private: true,
  });
  removeFile(journalPath("pending", ctx));
}
