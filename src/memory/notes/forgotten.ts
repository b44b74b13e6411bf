import { basename, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { MAX_TEXT_BYTES } from "../../core/text-files.ts";
import { exists, readBytes } from "../../system/files.ts";
import { createFile, removeFile } from "../../system/writes.ts";

function forgottenPath(name: string, ctx: Context): string {
  return join(ctx.stateDir, "forgotten", name);
}

export function wasForgotten(id: string, ctx: Context): boolean {
  return exists(forgottenPath(`${id}.md`, ctx));
}

/** Gives the file's new place. It is copied first, since a repository may be on another disk. */
export function setAside(path: string, ctx: Context): string {
  const bytes = readBytes(path, MAX_TEXT_BYTES);
  let kept = forgottenPath(basename(path), ctx);
  for (let copy = 2; !createFile(kept, bytes, { private: true }); copy++) {
    kept = forgottenPath(`${copy}-${basename(path)}`, ctx);
  }
  removeFile(path);
  return kept;
}
