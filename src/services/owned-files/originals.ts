import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { isText, StoredJson } from "../../core/stored-json.ts";
import { exists } from "../../system/files.ts";
import { removeFile, writeFile } from "../../system/writes.ts";
import { forgetOldOriginal, readOldOriginal } from "./old-formats.ts";
import { copyAt, folderOf, saveCopy, tieToProject } from "./store.ts";

// What a file was before `install` changed it. It lies beside the numbered copies until `uninstall` puts it back.

const RECORD = new StoredJson<{ path: string; existed: boolean; written: string; folder: string }>({
  version: 1,
  shape: { existed: (value) => typeof value === "boolean", written: isText, folder: isText },
  remedy: "The file from before `install` lies beside it. Delete the record if this repeats.",
});

export interface Original {
  /** Undefined when `install` created the file. */
  bytes: Uint8Array | undefined;
  /** The fingerprint of what `install` left there. */
  written: string;
  /** The nearest folder above it that existed. */
  folder: string;
}

function recordPath(file: string, ctx: Context): string {
  return join(folderOf(file, ctx), "installed.json");
}

export function originalPath(file: string, ctx: Context): string {
  return join(folderOf(file, ctx), "before-install");
}

export function readOriginal(file: string, ctx: Context): Original | undefined {
  if (!exists(recordPath(file, ctx))) return readOldOriginal(file, ctx);
  const record = RECORD.read(recordPath(file, ctx), ctx);
  const bytes = record?.existed ? copyAt(originalPath(file, ctx))?.read?.() : undefined;
  if (!record?.existed || bytes) return record && { bytes, written: record.written, folder: record.folder };
  ctx.warn(`skipped ${recordPath(file, ctx)}: the copy beside it is missing. Delete it if this repeats.`);
  return undefined;
}

/** When an original's record is damaged, the original is kept as a numbered copy. */
function keepIfUnclaimed(file: string, ctx: Context): void {
  const bytes = RECORD.keepIfBad(recordPath(file, ctx)) && copyAt(originalPath(file, ctx))?.read?.();
  if (bytes) saveCopy(file, bytes, ctx);
}

export function saveOriginal(file: string, { bytes, written, folder }: Original, ctx: Context): void {
  tieToProject(file, ctx);
  keepIfUnclaimed(file, ctx);
  if (bytes) writeFile(originalPath(file, ctx), bytes, { private: true });
  RECORD.write(recordPath(file, ctx), { path: file, existed: bytes !== undefined, written, folder });
  forgetOldOriginal(file, ctx);
}

export function forgetOriginal(file: string, ctx: Context): void {
  keepIfUnclaimed(file, ctx);
  forgetOldOriginal(file, ctx);
  for (const path of [recordPath(file, ctx), originalPath(file, ctx)]) removeFile(path);
}
