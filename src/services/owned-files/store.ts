import { basename, dirname, join, relative } from "node:path";
import type { Context } from "../../core/context.ts";
import { Identity } from "../../core/identity.ts";
import { isTexts, StoredJson } from "../../core/stored-json.ts";
import { findWorkspace } from "../../core/workspace.ts";
import { fileFacts, isFolder, isLink, listNames, readBytes } from "../../system/files.ts";
import { moveAnywhere } from "../../system/replace.ts";
import { createFile, removeFile } from "../../system/writes.ts";
import { sha256 } from "../../text/scalars.ts";

// For each file, `outputs/<hash of its path>/` in the state folder holds `written.json`, which says what
// Perseus last wrote there, and numbered copies of whatever else it found there and replaced.

const WRITTEN = new StoredJson<LastWritten & { path: string }>({ version: 1, shape: { digests: isTexts } });
export const MAX_OWNED_BYTES = 256 * 1024 * 1024;
/** Past this the oldest go, but never the first: that one is the file from before Perseus. */
const MAX_COPIES = 100;

export interface SavedCopy {
  /** The copy, or the record that holds it. */
  path: string;
  saved: number;
  bytes: number;
  /** Undefined for a folder or a link, which is moved and not copied. */
  read: (() => Uint8Array) | undefined;
}

export type NumberedCopy = SavedCopy & { number: number };

export interface LastWritten {
  digests: string[];
  /** A person made it an output with `init`, so a pack may name it whatever it holds. */
  chosen?: true;
}

/** The project that a file lies in, which need not be the one that the command runs in. */
function projectOf(file: string, ctx: Context): { workspace: string; identity: Identity } {
  const { home, stateDir, host } = ctx;
  const workspace = findWorkspace(dirname(file), home, stateDir);
  const isHere = workspace === ctx.workspace;
  return { workspace, identity: isHere ? ctx.identity : new Identity({ workspace, home, stateDir, env: host.env }) };
}

/** Named for the path that the file had where its project was first seen, so that it follows a move. */
export function folderOf(file: string, ctx: Context): string {
  const { workspace, identity } = projectOf(file, ctx);
  const firstPath = join(identity.keyPath ?? identity.key, relative(workspace, file));
  return join(ctx.stateDir, "outputs", sha256(firstPath).slice(0, 16));
}

/** Call before storing anything for a file, so that a later project at the same path does not inherit it. */
export function tieToProject(file: string, ctx: Context): void {
  projectOf(file, ctx).identity.settle();
}

/** Without a readable record the file counts as somebody's own, which errs on the side of a copy. */
export function lastWritten(file: string, ctx: Context): LastWritten | undefined {
  const record = WRITTEN.read(join(folderOf(file, ctx), "written.json"));
  return record && { digests: record.digests, chosen: record.chosen === true || undefined };
}

function updateRecord(file: string, fields: Partial<LastWritten>, ctx: Context): void {
  const record = { path: file, digests: [], ...lastWritten(file, ctx), ...fields };
  tieToProject(file, ctx);
  WRITTEN.write(join(folderOf(file, ctx), "written.json"), record);
}

export function wasWrittenByPerseus(file: string, content: Uint8Array, ctx: Context): boolean {
  return lastWritten(file, ctx)?.digests.includes(sha256(content)) ?? false;
}

/** Call before the write, with the old content too if that was ours: a kill in between may leave either. */
export function recordWritten(file: string, contents: readonly Uint8Array[], ctx: Context): void {
  updateRecord(file, { digests: contents.map(sha256) }, ctx);
}

export function recordChosen(file: string, ctx: Context): void {
  updateRecord(file, { chosen: true }, ctx);
}

export function copyAt(path: string): SavedCopy | undefined {
  const facts = fileFacts(path);
  if (isLink(path) || isFolder(path)) return { path, saved: facts?.mtimeMs ?? 0, bytes: 0, read: undefined };
  return facts && { path, saved: facts.mtimeMs, bytes: facts.size, read: () => readBytes(path, MAX_OWNED_BYTES) };
}

/** Oldest first. */
export function savedCopies(file: string, ctx: Context): NumberedCopy[] {
  const folder = folderOf(file, ctx);
  return listNames(folder)
    .flatMap((name) => {
      const number = Number(/^(\d+)-/.exec(name)?.[1]);
      const copy = number > 0 ? copyAt(join(folder, name)) : undefined;
      return copy ? [{ number, ...copy }] : [];
    })
    .sort((a, b) => a.number - b.number);
}

function newCopyPath(file: string, number: number, ctx: Context): string {
  tieToProject(file, ctx);
  return join(folderOf(file, ctx), `${number}-${basename(file)}`);
}

/** Gives the path of the copy, which is the newest one when that already holds the same bytes. */
export function saveCopy(file: string, content: Uint8Array, ctx: Context): string {
  const copies = savedCopies(file, ctx);
  const newest = copies.at(-1);
  if (newest?.read && Buffer.compare(newest.read(), content) === 0) return newest.path;
  for (let number = (newest?.number ?? 0) + 1; ; number++) {
    const path = newCopyPath(file, number, ctx);
    if (!createFile(path, content, { private: true })) continue;
    for (const old of copies.slice(1, Math.max(1, copies.length + 2 - MAX_COPIES))) if (old.read) removeFile(old.path);
    return path;
  }
}

/** Moves a folder or a link that is in the way into the store, and gives its new path. Call it under the lock. */
export function setAside(path: string, ctx: Context): string {
  const to = newCopyPath(path, (savedCopies(path, ctx).at(-1)?.number ?? 0) + 1, ctx);
  moveAnywhere(path, to, { private: true });
  return to;
}
