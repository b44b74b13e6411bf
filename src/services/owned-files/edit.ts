import type { Context } from "../../core/context.ts";
import { MAX_TEXT_BYTES } from "../../core/text-files.ts";
import type { WriteOptions } from "../../system/writes.ts";
import { editBytes } from "../../text/decode.ts";
import { actualBytes, applyPlan, type FilePlan } from "./apply.ts";

// The two changes to one file that need no plan of their own. Each takes a path from `guardedPath`.

export interface EditOptions extends WriteOptions {
  dryRun?: boolean;
  /** False for a file that holds nothing of a person's. */
  savesCopy?: boolean;
}

export interface Edited {
  changed: boolean;
  /** Where the file as it was is saved. */
  copy?: string;
}

/**
 * Edits a person's file in place, keeping its encoding, its line ends and a copy for `perseus restore`.
 * `edit` runs again if the file changes meanwhile. A missing file reads as empty.
 */
export function editFile(
  path: string,
  edit: (text: string) => string,
  ctx: Context,
  options: EditOptions = {},
): Edited {
  const { dryRun, savesCopy = true, ...write } = options;
  const plan = (): FilePlan => {
    const before = actualBytes(path, MAX_TEXT_BYTES);
    const old = before ?? new Uint8Array();
    const after = editBytes(old, path, edit);
    return { changes: after === old ? [] : [{ path, before, after, savesCopy, write }] };
  };
  const { changes, copies } = applyPlan(plan, ctx, { dryRun });
  return { changed: changes.length > 0, copy: copies.get(path) };
}

/** False, with nothing changed, when the file exists. */
export function addFile(path: string, content: string | Uint8Array, ctx: Context, write?: WriteOptions): boolean {
  const plan = (): FilePlan => ({
    changes: actualBytes(path) ? [] : [{ path, before: undefined, after: Buffer.from(content), write }],
  });
  return applyPlan(plan, ctx).changes.length > 0;
}
