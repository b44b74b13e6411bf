import {
  closeSync,
  fchmodSync,
  fsyncSync,
  linkSync,
  mkdirSync,
  openSync,
  renameSync,
  rmdirSync,
  symlinkSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { errorCode, systemFailure, tryTo } from "./failure.ts";
import { exists, fileFacts, isLink, isMissing, listNames } from "./files.ts";

export interface WriteOptions {
  /** For the owner alone (0600, new folders 0700): right for everything in the state folder. */
  private?: boolean;
  /** Skips the flush. Only for files that can be rebuilt. */
  disposable?: boolean;
  /**
   * Lets the old file go just before the new one takes its name, which spares ext4 a write to the disk. Only for
   * disposable files whose readers do as well without them.
   */
  mayBeMissed?: boolean;
  /** In place of the mode that the file had. */
  mode?: number;
}

// No store lists names like these, so a killed writer's leftovers are never read as records.
const TEMPORARY_NAME = /^\.perseus-(\d+)-[a-z0-9]+\.tmp$/;
const RENAME_ATTEMPTS = 10;

export function isTemporaryName(name: string): boolean {
  return TEMPORARY_NAME.test(name);
}

function temporarySibling(path: string): string {
  return join(dirname(path), `.perseus-${process.pid}-${Math.random().toString(36).slice(2)}.tmp`);
}

export function makeFolder(path: string, options: WriteOptions = {}): void {
  if (exists(path)) return;
  tryTo("create", path, () => mkdirSync(path, { recursive: true, mode: options.private ? 0o700 : 0o777 }));
}

/** False when it was already gone. */
export function removeFile(path: string): boolean {
  try {
    unlinkSync(path);
    return true;
  } catch (error) {
    if (isMissing(error)) return false;
    throw systemFailure("remove", path, error);
  }
}

/** False when it holds something, or cannot be removed. */
export function removeEmptyFolder(path: string): boolean {
  try {
    rmdirSync(path);
    return true;
  } catch {
    return false;
  }
}

export function discard(path: string): void {
  try {
    unlinkSync(path);
  } catch {
    // A later sweep takes it.
  }
}

/** Writes the temporary sibling that is to take the place of `path`, with its mode, and gives its name. */
export function stage(path: string, content: string | Uint8Array, options: WriteOptions): string {
  const oldMode = options.mode ?? (options.private ? undefined : fileFacts(path)?.mode);
  return stageWithMode(path, content, oldMode, options);
}

function stageWithMode(
  path: string,
  content: string | Uint8Array,
  mode: number | undefined,
  options: WriteOptions,
): string {
  const keptMode = mode === undefined ? undefined : mode & 0o777;
  makeFolder(dirname(path), options);
  const temporary = temporarySibling(path);
  try {
    const descriptor = openSync(temporary, "wx", options.private ? 0o600 : (keptMode ?? 0o666));
    try {
      if (keptMode !== undefined) fchmodSync(descriptor, keptMode);
      writeFileSync(descriptor, content);
      if (!options.disposable) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    discard(temporary);
    throw systemFailure("write", path, error);
  }
  return temporary;
}

export function moveFile(from: string, to: string): void {
  for (let attempt = 1; ; attempt++) {
    try {
      renameSync(from, to);
      return;
    } catch (error) {
      // Windows refuses a rename for as long as a reader or a virus scanner has the target open.
      const busy = process.platform === "win32" && ["EPERM", "EBUSY", "EACCES"].includes(errorCode(error) ?? "");
      if (!busy || attempt === RENAME_ATTEMPTS) throw systemFailure("write", to, error);
      Bun.sleepSync(attempt * 20);
    }
  }
}

function publish(temporary: string, path: string): void {
  try {
    moveFile(temporary, path);
  } catch (error) {
    discard(temporary);
    throw error;
  }
}

/**
 * The one way to replace a file: a reader, or a kill at any moment, finds the old content or the new.
 * The old mode is kept. A link at `path` is replaced, so resolve it first to write through it.
 */
export function writeFile(path: string, content: string | Uint8Array, options: WriteOptions = {}): void {
  const temporary = stage(path, content, options);
  if (options.mayBeMissed) discard(path);
  publish(temporary, path);
}

/** Makes a new file appear whole. False, with nothing changed, when the name is taken. */
export function createFile(path: string, content: string | Uint8Array, options: WriteOptions = {}): boolean {
  const temporary = stageWithMode(path, content, options.mode, options);
  try {
    try {
      linkSync(temporary, path);
    } catch (error) {
      if (errorCode(error) === "EEXIST") throw error;
      // FAT and some shared volumes have no hard links: reserve the name, then fill it.
      closeSync(openSync(path, "wx"));
      moveFile(temporary, path);
    }
    return true;
  } catch (error) {
    if (errorCode(error) === "EEXIST") return false;
    throw systemFailure("write", path, error);
  } finally {
    discard(temporary);
  }
}

/** Points `path` at `target` in one step. False where links cannot be made, as on most Windows accounts. */
export function replaceLink(path: string, target: string): boolean {
  const temporary = temporarySibling(path);
  try {
    symlinkSync(target, temporary);
  } catch {
    return false;
  }
  // Wine reports success and makes nothing.
  if (process.platform === "win32" && !isLink(temporary)) return false;
  publish(temporary, path);
  return true;
}

export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return true;
  } catch (error) {
    return errorCode(error) === "EPERM";
  }
}

/** Removes what killed writers left in a folder. Pass `names` when the folder is already listed. */
export function sweepTemporaries(folder: string, names: string[] = listNames(folder)): void {
  for (const name of names) {
    const writer = name.startsWith(".perseus-") ? TEMPORARY_NAME.exec(name)?.[1] : undefined;
    if (writer && !isRunning(Number(writer))) discard(join(folder, name));
  }
}
