import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { isProjectFile, PERSEUS_FOLDER } from "../../core/workspace.ts";
import { findRepository } from "../../services/git/store.ts";
import { Failure } from "../../system/failure.ts";
import { fileFacts, isFolder, isInside, realPath } from "../../system/files.ts";
import { VAULT } from "./settings.ts";

/** Ours, then Pantheon's. */
const BANK_FOLDERS = [join(PERSEUS_FOLDER, "memory-bank"), join(".pantheon", "memory-bank")] as const;

/** Folders of the repository that hold notes. `--shared` writes to the first. */
const REPOSITORY_FOLDERS = [join(PERSEUS_FOLDER, "notes"), ...BANK_FOLDERS] as const;

export interface NoteFolder {
  /** With links resolved. */
  path: string;
  /** In the repository, so that its notes belong here whatever their tag. */
  shared: boolean;
  /** No link is followed out of this folder. Set wherever a clone could have put one. */
  bound?: string;
}

export function projectRoot(ctx: Context): string {
  return findRepository(ctx)?.workTree ?? ctx.workspace;
}

/** The memory banks that exist, and the place for a new one. */
export function memoryBanks(ctx: Context): { present: string[]; usual: string } {
  const root = projectRoot(ctx);
  const present = BANK_FOLDERS.map((name) => join(root, name)).filter(isFolder);
  return { present: present.map((path) => realPath(path)), usual: join(root, BANK_FOLDERS[0]) };
}

/** Where new notes go. */
export function usualFolder(shared: boolean, ctx: Context): string {
  if (shared) return join(projectRoot(ctx), REPOSITORY_FOLDERS[0]);
  return ctx.setting(VAULT.path) ?? join(ctx.setting(CORE.memoryStore), "vault");
}

export function folderForWriting(shared: boolean, ctx: Context): string {
  const folder = usualFolder(shared, ctx);
  if (!shared || isInside(projectRoot(ctx), realPath(folder))) return folder;
  throw new Failure(`${folder} leads out of the repository`, { hint: "Replace the link with a folder." });
}

/** Every folder that is searched from here. */
export function noteFolders(ctx: Context): NoteFolder[] {
  const root = projectRoot(ctx);
  const own = realPath(ctx.setting(VAULT.path) ?? ctx.setting(CORE.memoryStore));
  const isInProject = isInside(root, own) && !isInside(realPath(ctx.stateDir), own);
  const shared = REPOSITORY_FOLDERS.map((name) => join(root, name))
    .filter((path) => fileFacts(path)?.isDirectory())
    .map((path) => realPath(path))
    .filter((path) => isProjectFile(path, root) && !isInside(own, path));
  return [
    { path: own, shared: false, bound: isInProject ? root : undefined },
    ...shared.map((path) => ({ path, shared: true, bound: root })),
  ];
}
