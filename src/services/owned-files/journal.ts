import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { isMap, StoredJson } from "../../core/stored-json.ts";
import { moveFile } from "../../system/writes.ts";
import { MAX_OWNED_BYTES } from "./store.ts";

// Before a sync writes anything it notes what it will change. The note is `pending.json` until the last write,
// then `last.json`. It serves `--undo` and `restore`, and tells the sync after a kill which files are ours.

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

const JOURNAL = new StoredJson<Journal>({
  version: 1,
  shape: { steps: isMap, originals: isMap },
  remedy: "That sync cannot be undone. Delete the file, or sync again.",
  maxBytes: MAX_OWNED_BYTES,
});

export function journalPath(name: "pending" | "last", ctx: Context): string {
  return join(ctx.stateDir, "agent-sync", ctx.identity.key, `${name}.json`);
}

export function readJournal(name: "pending" | "last", ctx: Context): Journal | undefined {
  return JOURNAL.read(journalPath(name, ctx), ctx);
}

/** That of a sync that was killed, else that of the last one. */
export function latestJournal(ctx: Context): Journal | undefined {
  return readJournal("pending", ctx) ?? readJournal("last", ctx);
}

export function openJournal(journal: Journal, mustLast: boolean, ctx: Context): void {
  ctx.identity.settle();
  JOURNAL.keepIfBad(journalPath("last", ctx));
  JOURNAL.write(journalPath("pending", ctx), journal, { disposable: !mustLast });
}

export function closeJournal(ctx: Context): void {
  moveFile(journalPath("pending", ctx), journalPath("last", ctx));
}

/** After an undo, when only the originals of earlier syncs are left to remember. */
export function clearJournal({ steps, originals }: Journal, ctx: Context): void {
  const kept = Object.fromEntries(Object.entries(originals).filter(([path]) => !Object.hasOwn(steps, path)));
  JOURNAL.write(journalPath("last", ctx), { steps: {}, originals: kept });
  JOURNAL.remove(journalPath("pending", ctx));
}
