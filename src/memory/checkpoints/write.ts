import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { storableText } from "../../core/records.ts";
import { editText } from "../../core/text-files.ts";
import { findRepository, readHead } from "../../services/git/store.ts";
import { Failure, warnOnFailure } from "../../system/failure.ts";
import { exists, realPath } from "../../system/files.ts";
import { createFile, removeFile, replaceLink, sweepTemporaries, writeFile } from "../../system/writes.ts";
import { randomHex } from "../../text/scalars.ts";
import { formatTimestamp } from "../../text/time.ts";
import { setYamlFields } from "../../text/yaml-edit.ts";
import { CheckpointFolder, GLOBAL_POINTER } from "./folder.ts";
import { byTime, nextStem } from "./ids.ts";
import {
  type Checkpoint,
  type CheckpointDraft,
  FORMAT_VERSION,
  formatRecord,
  isSameRecord,
  parseCheckpoint,
} from "./record.ts";
import { CHECKPOINTS } from "./settings.ts";

const MAX_FIELD_LENGTH = 32_768;
const POINTER = { private: true, disposable: true, mayBeMissed: true };

async function recordText(draft: CheckpointDraft, now: number, ctx: Context): Promise<string> {
  const stored = (field: "task" | "status" | "next" | "notes"): string | undefined =>
    storableText(draft[field]?.trim() ?? "", `${field} field`, MAX_FIELD_LENGTH, ctx) || undefined;
  const task = stored("task");
  if (!task) throw new Failure("the task is empty", { hint: "Say what is being worked on.", exitCode: 2 });
  const repository = findRepository(ctx);
  return formatRecord({
    version: FORMAT_VERSION,
    written: formatTimestamp(now, ctx.zone),
    stale_after: formatTimestamp(now + ctx.setting(CHECKPOINTS.ttl) * 1000, ctx.zone),
    task,
    status: stored("status"),
    next: stored("next"),
    notes: stored("notes"),
    ...ctx.identity.ownership,
    automatic: draft.automatic || undefined,
    ...(repository && (await readHead(repository, ctx))),
  });
}

/** A checkpoint with a relative `workspace` is tied here only by the pointer file, so it gets the full path first. */
function anchorRelativeRecords(folder: CheckpointFolder, ctx: Context): void {
  for (const copy of folder.pointerRecords()) {
    if (folder.namesThisWorkspace(copy.workspace) !== undefined) continue;
    for (const id of folder.ids) {
      const record = folder.read(id);
      if (!record || !isSameRecord(record, copy)) continue;
      const anchor = (text: string): string =>
        setYamlFields(text, { ...ctx.identity.ownership }, { file: record.path });
      editText(record.path, anchor, { private: true });
      break;
    }
  }
}

function updatePointers(folder: CheckpointFolder, id: string, text: string): void {
  for (const [index, name] of folder.pointerNames().entries()) {
    if (index === 0 || exists(join(folder.path, name))) writeFile(join(folder.path, name), text, POINTER);
  }
  const global = join(folder.path, GLOBAL_POINTER);
  if (!replaceLink(global, `${id}.yaml`)) writeFile(global, text, POINTER);
}

/** Written and automatic checkpoints are counted apart. Those that came after the listing are left to their own writers. */
function prune(folder: CheckpointFolder, newest: Checkpoint, ctx: Context): void {
  const room = ctx.setting(CHECKPOINTS.maxKeep) - 1;
  if (folder.ids.length <= room) return;
  const alike = folder.ids
    .flatMap((id) => folder.read(id) ?? [])
    .filter(({ automatic }) => automatic === newest.automatic);
  for (const { path } of alike.sort(byTime).reverse().slice(room)) removeFile(path);
}

/** Once the record is on disk, nothing may report it as lost. */
function afterSaving(ctx: Context, work: () => void): void {
  warnOnFailure(ctx, work, "the checkpoint is saved, but ");
}

export async function write(draft: CheckpointDraft, ctx: Context): Promise<Checkpoint> {
  const now = ctx.now();
  const text = await recordText(draft, now, ctx);
  ctx.identity.settle();
  const { folder, id } = ctx.locked(realPath(ctx.setting(CHECKPOINTS.store)), () => {
    const folder = new CheckpointFolder(ctx);
    sweepTemporaries(folder.path, folder.names);
    const newId = (): string => `${nextStem(now, ctx.zone, folder.ids)}-${randomHex(4)}`;
    let id = newId();
    while (!createFile(folder.pathOf(id), text, { private: true })) id = newId();
    if (!draft.automatic) {
      afterSaving(ctx, () => {
        anchorRelativeRecords(folder, ctx);
        updatePointers(folder, id, text);
      });
    }
    return { folder, id };
  });
  const record = parseCheckpoint(text, id, folder.pathOf(id), ctx.zone);
  // Only checkpoints that were listed before the write are pruned, and the listeners have now seen all of those.
  if (await ctx.emit("checkpoint-written")) afterSaving(ctx, () => prune(folder, record, ctx));
  return record;
}
