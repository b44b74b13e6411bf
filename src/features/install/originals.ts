import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { parseRecord } from "../../core/json-lines.ts";
import { MAX_TEXT_BYTES, readTextIfPresent } from "../../core/text-files.ts";
import { removeFile, writeFile } from "../../system/writes.ts";
import { sha256 } from "../../text/scalars.ts";

// `installs/<hash of its path>.json` in the state folder holds what a file was before `install` changed it.

const RECORD_FORMAT = 1;

export interface Original {
  /** Undefined when `install` created the file. */
  bytes: Uint8Array | undefined;
  /** The fingerprint of what `install` left there. */
  written: string;
  /** The nearest folder above it that existed. */
  folder: string;
}

function recordPath(path: string, ctx: Context): string {
  return join(ctx.stateDir, "installs", `${sha256(path).slice(0, 16)}.json`);
}

export function readOriginal(path: string, ctx: Context): Original | undefined {
  const file = recordPath(path, ctx);
  const text = readTextIfPresent(file, 2 * MAX_TEXT_BYTES);
  if (text === undefined) return undefined;
  const { version, original, written, folder } = parseRecord(text) ?? {};
  const isWhole = typeof written === "string" && typeof folder === "string";
  if (version === RECORD_FORMAT && isWhole && (original === null || typeof original === "string")) {
    return { bytes: original === null ? undefined : Buffer.from(original, "base64"), written, folder };
  }
  ctx.warn(`skipped ${file}, which is damaged or from a newer Perseus. Delete it if this repeats.`);
  return undefined;
}

export function saveOriginal(path: string, { bytes, written, folder }: Original, ctx: Context): void {
  const original = bytes ? Buffer.from(bytes).toString("base64") : null;
  const record = { version: RECORD_FORMAT, path, original, written, folder };
  writeFile(recordPath(path, ctx), `${JSON.stringify(record)}\n`, { private: true });
}

export function forgetOriginal(path: string, ctx: Context): void {
  removeFile(recordPath(path, ctx));
}
