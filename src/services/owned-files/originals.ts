import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { parseRecord } from "../../core/json-lines.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { removeFile, writeFile } from "../../system/writes.ts";
import { oldInstallRecord, readOldOriginal } from "./old-formats.ts";
import { copyAt, folderOf, tieToProject } from "./store.ts";

// What a file was before `install` changed it. It lies beside the numbered copies until `uninstall` puts it back.

const RECORD_FORMAT = 1;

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
  const text = readTextIfPresent(recordPath(file, ctx));
  if (text === undefined) return readOldOriginal(file, ctx);
  const { version, existed, written, folder } = parseRecord(text) ?? {};
  const bytes = existed ? copyAt(originalPath(file, ctx))?.read?.() : undefined;
  const isWhole = typeof written === "string" && typeof folder === "string" && existed === (bytes !== undefined);
  if (version === RECORD_FORMAT && isWhole) return { bytes, written, folder };
  ctx.warn(`skipped ${recordPath(file, ctx)}, which is damaged or from a newer Perseus. Delete it if this repeats.`);
  return undefined;
}

export function saveOriginal(file: string, { bytes, written, folder }: Original, ctx: Context): void {
  tieToProject(file, ctx);
  if (bytes) writeFile(originalPath(file, ctx), bytes, { private: true });
  const record = { version: RECORD_FORMAT, path: file, existed: bytes !== undefined, written, folder };
  writeFile(recordPath(file, ctx), `${JSON.stringify(record)}\n`, { private: true });
  removeFile(oldInstallRecord(file, ctx));
}

export function forgetOriginal(file: string, ctx: Context): void {
  for (const path of [oldInstallRecord(file, ctx), recordPath(file, ctx), originalPath(file, ctx)]) removeFile(path);
}
