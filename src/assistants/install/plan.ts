import { BLOCK_NAME } from "../../context/documents/outputs.ts";
import type { Context } from "../../core/context.ts";
import { MAX_TEXT_BYTES } from "../../core/text-files.ts";
import { actualBytes, type FileChange, type FilePlan, isSameContent } from "../../services/owned-files/apply.ts";
import { guardedPath, nearestAbove, requireRoomFor, writeRefusal } from "../../services/owned-files/guard.ts";
import { forgetOriginal, type Original, readOriginal, saveOriginal } from "../../services/owned-files/originals.ts";
import { realPath } from "../../system/files.ts";
import { editRawBytes } from "../../text/decode.ts";
import { removeManagedBlock } from "../../text/managed-block.ts";
import { sha256 } from "../../text/scalars.ts";
import { type Scope, shownPath } from "./store.ts";

export interface PlannedFile {
  /** With links resolved. */
  path: string;
  shown: string;
  /** Undefined stands for no file, here and in `bytes`. */
  old: Uint8Array | undefined;
  bytes: Uint8Array | undefined;
  original: Original | undefined;
  /** It is as `install` left it, so `original` can replace it without loss. */
  untouched: boolean;
  parts: Set<string>;
}

export interface Change {
  action: "create" | "change" | "remove";
  path: string;
  parts: string[];
}

export interface InstallPlan extends FilePlan<FileChange & { reported: Change }> {
  edits: Plan;
}

/** Every render changes a managed block, which is no edit of the file around it. */
function fingerprint(bytes: Uint8Array, file: string): string {
  return sha256(removeManagedBlock(bytes, BLOCK_NAME, file));
}

/** Every edit, made in memory first, so that one refusal leaves all the files as they were. */
export class Plan {
  readonly scope: Scope;
  readonly ctx: Context;
  /** What was left alone, and why. */
  readonly notes = new Set<string>();
  /** What the person must still do. */
  readonly steps = new Set<string>();
  private readonly files = new Map<string, PlannedFile>();

  constructor(scope: Scope, ctx: Context) {
    this.scope = scope;
    this.ctx = ctx;
  }

  /** A person's own links under home are followed. A repository's may not lead out of it, or into git's files. */
  mayWrite(path: string): boolean {
    return this.scope === "user" || !writeRefusal(path, "perseus", this.ctx);
  }

  open(named: string): PlannedFile {
    const path = this.scope === "user" ? realPath(named) : guardedPath(named, "perseus", this.ctx);
    const shown = shownPath(named, this.ctx);
    const known = this.files.get(path);
    if (known) return known;
    const old = actualBytes(path, MAX_TEXT_BYTES);
    const original = readOriginal(path, this.ctx);
    const untouched = old !== undefined && original !== undefined && original.written === fingerprint(old, shown);
    const file = { path, shown, old, bytes: old, original, untouched, parts: new Set<string>() };
    this.files.set(path, file);
    return file;
  }

  set(file: PlannedFile, part: string, bytes: Uint8Array | undefined): boolean {
    if (isSameContent(file.bytes, bytes)) return false;
    requireRoomFor(file.path);
    file.bytes = bytes;
    file.parts.add(part);
    return true;
  }

  /** False when the edit changes nothing. */
  edit(file: PlannedFile, part: string, edit: (text: string) => string): boolean {
    const before = file.bytes ?? new Uint8Array();
    const after = editRawBytes(before, file.shown, edit);
    return after !== before && this.set(file, part, after);
  }

  /** With `remember`, each file's earlier bytes are saved before it is written. */
  finish(remember: boolean): InstallPlan {
    const { ctx, scope } = this;
    const changed = [...this.files.values()].filter(({ old, bytes }) => !isSameContent(old, bytes));
    const top = scope === "user" ? realPath(ctx.home) : ctx.workspace;
    return {
      edits: this,
      changes: changed.map(({ path, shown, old, bytes, original, parts }) => ({
        path,
        before: old,
        after: bytes,
        // A new settings file under home may come to hold its assistant's keys.
        write: { private: !old && scope === "user" },
        keptFolders: [top, original?.folder ?? top],
        reported: { action: !old ? "create" : bytes ? "change" : "remove", path: shown, parts: [...parts] },
      })),
      beforeWriting() {
        for (const { path, shown, old, bytes, original, untouched } of changed) {
          if (!bytes || !remember) continue;
          const before = untouched && original ? original : { bytes: old, folder: nearestAbove(path) };
          saveOriginal(path, { ...before, written: fingerprint(bytes, shown) }, ctx);
        }
      },
      afterWriting() {
        for (const { path, bytes } of changed) if (!bytes || !remember) forgetOriginal(path, ctx);
      },
    };
  }
}
