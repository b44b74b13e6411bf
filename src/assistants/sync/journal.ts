import { dirname } from "node:path";
import type { Context } from "../../core/context.ts";
import { SYNC_MANIFEST } from "../../services/assistants/sources.ts";
import { actualBytes, type FileChange, type FilePlan, isSameContent } from "../../services/owned-files/apply.ts";
import {
  clearJournal,
  closeJournal,
  type Journal,
  latestJournal,
  openJournal,
  readJournal,
} from "../../services/owned-files/journal.ts";
import { Failure } from "../../system/failure.ts";
import { sweepTemporaries } from "../../system/writes.ts";
import { decodeText } from "../../text/decode.ts";
import { type Disk, mayHoldOutput } from "./disk.ts";
import { digestOf } from "./manifest.ts";
import type { Change, Conflict, Plan } from "./plan.ts";

// A sync and its undo as plans for the engine, each keeping the journal up to date.

type Undo = Pick<Plan, "changes" | "conflicts">;
export type JournalledPlan = FilePlan<FileChange & { planned: Change }>;

function fileChanges(changes: readonly Change[], disk: Disk): JournalledPlan["changes"] {
  return changes.map((planned) => ({
    planned,
    path: disk.absolute(planned.path),
    before: planned.before?.bytes,
    after: planned.after,
    savesCopy: planned.displaces !== undefined,
    write: { mode: planned.mode, disposable: !planned.mustLast },
    keptFolders: [disk.workspace, ...(disk.moved?.values() ?? [])],
  }));
}

function addStep(journal: Journal, { path, before, after, displaces }: Change, copy: string | undefined): void {
  if (displaces === "hand-written") journal.originals[path] = copy ?? "";
  else if (!before || displaces) delete journal.originals[path];
  const earlier = journal.steps[path];
  const continues = earlier && earlier.after === (before && digestOf(before.bytes));
  const start = continues
    ? earlier
    : { before: before && Buffer.from(before.bytes).toString("base64"), mode: before?.mode };
  journal.steps[path] = { ...start, after: after && digestOf(after) };
}

export function journalledSync(changes: readonly Change[], disk: Disk, ctx: Context): JournalledPlan {
  const unfinished = readJournal("pending", ctx);
  if (changes.length === 0 && !unfinished) return { changes: [] };
  return {
    changes: fileChanges(changes, disk),
    beforeWriting(copies) {
      const journal = unfinished ?? { steps: {}, originals: readJournal("last", ctx)?.originals ?? {} };
      for (const folder of new Set(Object.keys(journal.steps).map((path) => dirname(disk.absolute(path)))))
        sweepTemporaries(folder);
      for (const change of changes) addStep(journal, change, copies.get(disk.absolute(change.path)));
      openJournal(journal, copies.size > 0, ctx);
    },
    afterWriting: () => closeJournal(ctx),
  };
}

/** OpenCode and its kin put a `$schema` at the top of their settings when they start, which is no edit of the person's. */
function isAsWritten(bytes: Uint8Array, digest: string | undefined): boolean {
  if (digestOf(bytes) === digest) return true;
  return digestOf(Buffer.from(decodeText(bytes).replace(/^\{\s*"\$schema": *"[^"]*",/, "{"))) === digest;
}

/** The changes that take the last sync back. A file that changed since then is a conflict. */
export function planUndo(disk: Disk, force: boolean, ctx: Context): Undo {
  const journal = latestJournal(ctx);
  if (!journal || Object.keys(journal.steps).length === 0) {
    throw new Failure("there is no sync to undo", {
      hint: "Only the last sync that changed this folder can be taken back.",
    });
  }
  const [changes, conflicts]: [Change[], Conflict[]] = [[], []];
  for (const [path, step] of Object.entries(journal.steps)) {
    if (disk.resolve(path) !== path || !(path === SYNC_MANIFEST || mayHoldOutput(path))) {
      conflicts.push({ path, reason: "link" });
      continue;
    }
    const copy = journal.originals[path];
    const original = copy ? actualBytes(copy) : undefined;
    const after = original ?? (step.before === undefined ? undefined : Buffer.from(step.before, "base64"));
    const before = disk.read(path);
    if (isSameContent(before?.bytes, after) && (!before || before.mode === step.mode)) continue;
    const displaces = before && !isAsWritten(before.bytes, step.after) ? "hand-edited" : undefined;
    if (displaces && !force) conflicts.push({ path, reason: displaces });
    // The restored text may be a person's only copy.
    else changes.push({ path, before, after, mode: step.mode, displaces, mustLast: true });
  }
  return { changes, conflicts };
}

/** While conflicts remain the journal is kept, so that `--undo --force` can finish. */
export function journalledUndo({ changes, conflicts }: Undo, disk: Disk, ctx: Context): JournalledPlan {
  return {
    changes: fileChanges(changes, disk),
    afterWriting() {
      const journal = latestJournal(ctx);
      if (journal && conflicts.length === 0) clearJournal(journal, ctx);
    },
  };
}
