import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { Failure } from "../../system/failure.ts";
import { exists, isFolder, listFolder, readBytes, realPath } from "../../system/files.ts";
import { foldersUnder, inPathOrder } from "../../system/walk.ts";
import { createFile, writeFile } from "../../system/writes.ts";
import { editBytes } from "../../text/decode.ts";
import { ARCHIVE } from "./settings.ts";

export const MAX_NOTE_BYTES = 64 * 1024 * 1024;
/** The facts that wait for review, in `Vault.review`. */
export const LIST = "Promotion-Candidates.md";
const MAX_DEPTH = 12;
const WRITE_ATTEMPTS = 5;

/** Absolute paths. Only `root` is sure to exist. */
export interface Vault {
  root: string;
  daily: string;
  review: string;
  digests: string;
  skills: string;
  projects: string;
}

/** The folder that the user named, which may not exist yet. */
export function vaultRoot(flag: string | undefined, ctx: Context): string {
  const named = flag === undefined ? ctx.setting(ARCHIVE.vault) : flag.trim() && ctx.path(flag);
  if (named) return realPath(named);
  throw new Failure("no Obsidian vault is named", {
    hint: "Give --vault DIR, or set `archive.vault` or HERMES_VAULT_PATH.",
  });
}

/** Each archive folder is at the top of the vault or, by preference, inside a numbered folder such as `04-Archives`. */
export function vaultAt(root: string): Vault {
  const numbered = listFolder(root)
    .map(({ name }) => name)
    .filter((name) => /^\d\d-/.test(name))
    .sort();
  const part = (name: string): string =>
    numbered
      .map((folder) => (folder.slice(3) === name ? join(root, folder) : join(root, folder, name)))
      .findLast(isFolder) ?? join(root, name);
  return {
    root,
    daily: part("Daily"),
    review: part("Memory-Review"),
    digests: join(part("Research"), "Trend-Digest"),
    skills: part("Skills-Notes"),
    projects: part("Projects"),
  };
}

export function openVault(flag: string | undefined, ctx: Context): Vault {
  const root = vaultRoot(flag, ctx);
  if (isFolder(root)) return vaultAt(root);
  throw new Failure(`the vault ${root} is not a folder`, { hint: "Check the path, or run `perseus archive init`." });
}

/** Runs `work` as the vault's only Perseus writer. It must not take the lock again. */
export function lockVault<T>(vault: Vault, ctx: Context, work: () => T): T {
  return ctx.locked(`archive:${vault.root}`, work);
}

/** As links and the manifest spell a path: from the top of the vault, with forward slashes. */
export function vaultPath(vault: Vault, path: string): string {
  return path.slice(vault.root.length).replaceAll("\\", "/").replace(/^\//, "");
}

/** A missing file is "". */
export function readVaultFile(path: string): string {
  return readTextIfPresent(path, MAX_NOTE_BYTES) ?? "";
}

/**
 * Changes a file that Obsidian may save at any moment: when it has, `edit` runs again on the new text, so it must be
 * safe to repeat. A missing file is "". False when nothing changed.
 */
export function editNote(path: string, edit: (text: string) => string): boolean {
  const read = (): Uint8Array | undefined => (exists(path) ? readBytes(path, MAX_NOTE_BYTES) : undefined);
  for (let attempt = 0; attempt < WRITE_ATTEMPTS; attempt++) {
    const before = read();
    const old = before ?? new Uint8Array();
    const edited = editBytes(old, path, edit);
    const after = read();
    if (before && after ? Buffer.compare(before, after) !== 0 : before !== after) continue;
    if (edited === old) return false;
    if (before) writeFile(realPath(path), edited);
    if (before || createFile(realPath(path), edited)) return true;
  }
  throw new Failure("another program keeps changing this file, so it is left as it is", {
    place: { file: path },
    hint: "Stop typing in it, and run the command again.",
  });
}

/** How Syncthing, Dropbox, Nextcloud, Obsidian Sync and ownCloud name the copy of a file that had a conflict. */
const CONFLICT_MARK = /\.sync-conflict-[\w-]+| \([^()]*conflict(?:ed copy| \d)[^()]*\)|_conflict-\d[\d-]*/i;
/** iCloud, Google Drive, OneDrive and others, whose marks mean a conflict only beside the file itself. */
const COPY_MARK = /(?: \d{1,2}| \((?:\d{1,2}|[^()]*[Cc]onflict[^()]*)\)|-(?:DESKTOP|LAPTOP)-[A-Z0-9-]+)(?=\.\w+$)/;

/** The name of the file that `name` is a sync-conflict copy of. `siblings` are the names in its folder. */
export function conflictOriginal(name: string, siblings: readonly string[]): string | undefined {
  if (CONFLICT_MARK.test(name)) return name.replace(CONFLICT_MARK, "");
  const original = name.replace(COPY_MARK, "");
  return original !== name && siblings.includes(original) ? original : undefined;
}

/** The sync-conflict copies of `name` in a folder, as sorted paths. */
export function conflictCopies(folder: string, name: string): string[] {
  const names = listFolder(folder).map((entry) => entry.name);
  return names
    .filter((other) => conflictOriginal(other, names) === name)
    .sort()
    .map((other) => join(folder, other));
}

/** The Markdown files under a folder, sorted. Hidden folders and links are passed over. */
export function listNotes(folder: string): { notes: string[]; conflicts: string[] } {
  const notes: string[] = [];
  const conflicts: string[] = [];
  for (const { path, files } of foldersUnder(folder, { maxDepth: MAX_DEPTH, skips: ({ name }) => name[0] === "." })) {
    const names = files.flatMap((file) => (file.isFile() && /\.md$/i.test(file.name) ? file.name : []));
    for (const name of names) (conflictOriginal(name, names) ? conflicts : notes).push(join(path, name));
  }
  return { notes: notes.sort(inPathOrder), conflicts: conflicts.sort(inPathOrder) };
}
