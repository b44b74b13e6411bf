import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { editText } from "../../core/text-files.ts";
import { findRepository, readHead } from "../../services/git/store.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { exists, realPath } from "../../system/files.ts";
import { createFile, removeFile, replaceLink, sweepTemporaries, writeFile } from "../../system/writes.ts";
import { randomHex } from "../../text/scalars.ts";
import { formatTimestamp } from "../../text/time.ts";
import { setYamlFields } from "../../text/yaml-edit.ts";
import { CheckpointFolder, GLOBAL_POINTER } from "./folder.ts";
import { byTime, nextStem } from "./ids.ts";
import { type Checkpoint, type Draft, FORMAT_VERSION, formatRecord, isSameRecord, parseCheckpoint } from "./record.ts";
import { CHECKPOINTS } from "./settings.ts";

const MAX_FIELD_LENGTH = 32_768;
const POINTER = { private: true, disposable: true, mayBeMissed: true };

function storedText(draft: Draft, field: Exclude<keyof Draft, "automatic">, ctx: Context): string | undefined {
  const text = draft[field]?.trim();
  if (!text) return undefined;
  if (text.length <= MAX_FIELD_LENGTH) return ctx.redactForStore(text);
  throw new Failure(`the ${field} field has ${text.length} characters, over the limit of ${MAX_FIELD_LENGTH}`, {
    hint: "Keep the detail in a file and name that file here.",
    exitCode: 2,
  });
}

async function recordText(draft: Draft, now: number, ctx: Context): Promise<string> {
  const task = storedText(draft, "task", ctx);
  if (!task) throw new Failure("the task is empty", { hint: "Say what is being worked on.", exitCode: 2 });
  const repository = findRepository(ctx);
  return formatRecord({
    version: FORMAT_VERSION,
    written: formatTimestamp(now, ctx.zone),
    stale_after: formatTimestamp(now + ctx.setting(CHECKPOINTS.ttl) * 1000, ctx.zone),
    task,
    status: storedText(draft, "status", ctx),
    next: storedText(draft, "next", ctx),
    notes: storedText(draft, "notes", ctx),
    ...ctx.identity.ownership,
    automatic: draft.automatic || undefined,
    ...(repository && (await readHead(repository, ctx))),
  });
}

/** Only its pointer ties a record with a relative `workspace` to this one, so the path goes in before that is replaced. */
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
  try {
    work();
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    ctx.warn(`the checkpoint is saved, but ${describeError(error)}`);
  }
}

export async function write(draft: Draft, ctx: Context): Promise<Checkpoint> {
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
  // The listing is from before the write, so the listeners have now had the chance to see all that is in it.
  if (await ctx.emit("checkpoint-written")) afterSaving(ctx, () => prune(folder, record, ctx));
  return record;
}
