import {
  closeSync,
  constants,
  type Dirent,
  existsSync,
  fstatSync,
  lstatSync,
  openSync,
  readdirSync,
  readlinkSync,
  readSync,
  realpathSync,
  type Stats,
  statSync,
} from "node:fs";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { errorCode, Failure, systemFailure, tryTo } from "./failure.ts";

export type { Dirent as FolderEntry, Stats as FileFacts };

const MAX_LINK_HOPS = 40;

/** Set when the names in a folder were read, as against a file or the facts of a path. */
export type Access = "list";

let readObserver: ((path: string, access?: Access) => void) | undefined;

/** Reports every path that this process looks at from now on, present or not. Pass nothing to stop. */
export function observeReads(observer?: typeof readObserver): void {
  readObserver = observer;
}

export function isObserved(): boolean {
  return readObserver !== undefined;
}

export function isMissing(error: unknown): boolean {
  const code = errorCode(error);
  return code === "ENOENT" || code === "ENOTDIR";
}

/** Follows links. Undefined when nothing can be seen there. */
export function fileFacts(path: string): Stats | undefined {
  readObserver?.(path);
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Changes whenever the file does. Empty for one that is not there. */
export function changeStamp(facts: Stats | undefined): string {
  return facts ? `${facts.ino}-${facts.size}-${facts.mtimeMs}-${facts.ctimeMs}` : "";
}

export function exists(path: string): boolean {
  readObserver?.(path);
  return existsSync(path);
}

export function isFolder(path: string): boolean {
  return fileFacts(path)?.isDirectory() ?? false;
}

export function isLink(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  } catch {
    return false;
  }
}

function listing<T>(path: string, read: () => T[]): T[] {
  readObserver?.(path, "list");
  try {
    return read();
  } catch (error) {
    if (isMissing(error)) return [];
    throw systemFailure("list", path, error);
  }
}

/** Unsorted. A missing folder is empty. */
export function listFolder(path: string): Dirent[] {
  return listing(path, () => readdirSync(path, { withFileTypes: true }));
}

/** Like `listFolder`, and cheaper when the kinds do not matter. */
export function listNames(path: string): string[] {
  return listing(path, () => readdirSync(path));
}

export interface OpenFile {
  size: number;
  /** Fewer bytes than asked for mean the end of the file. */
  read(start: number, length: number): Buffer;
  close(): void;
}

/** Opens a regular file. Pipes and devices are refused, since reading one may never end. */
export function openFile(path: string): OpenFile {
  readObserver?.(path);
  const descriptor = tryTo("read", path, () => openSync(path, constants.O_RDONLY | (constants.O_NONBLOCK ?? 0)));
  const facts = fstatSync(descriptor);
  if (!facts.isFile()) {
    closeSync(descriptor);
    const kind = facts.isDirectory() ? "a folder" : "not a regular file";
    throw new Failure(`cannot read ${path}: it is ${kind}`, { hint: "Name a file." });
  }
  return {
    size: facts.size,
    read(start, length) {
      const bytes = Buffer.allocUnsafe(length);
      let filled = 0;
      for (let count = 1; count > 0 && filled < length; filled += count) {
        count = tryTo("read", path, () => readSync(descriptor, bytes, filled, length - filled, start + filled));
      }
      return filled === length ? bytes : bytes.subarray(0, filled);
    },
    close: () => closeSync(descriptor),
  };
}

export function withFile<T>(path: string, work: (file: OpenFile) => T): T {
  const file = openFile(path);
  try {
    return work(file);
  } finally {
    file.close();
  }
}

export function readBytes(path: string, maxBytes: number): Buffer {
  return withFile(path, ({ size, read }) => {
    if (size <= maxBytes) return read(0, size);
    throw new Failure(`cannot read ${path}: its ${size} bytes are over the limit of ${maxBytes}`, {
      hint: "Shorten or split the file.",
    });
  });
}

/** A `realPath` that asks about each path and missing folder once. It is for one pass that writes nothing. */
export function rememberingRealPath(): (path: string) => string {
  const known = new Map<string, string>();
  const real = (path: string): string =>
    known.getOrInsertComputed(path, () => {
      const isNew = dirname(path) !== path && !exists(path) && !isLink(path);
      return isNew ? join(real(dirname(path)), basename(path)) : realPath(path);
    });
  return real;
}

/** The path with every link resolved, even when its last parts, or a link's target, do not exist yet. */
export function realPath(path: string, hops: number = 0): string {
  if (exists(path)) {
    try {
      return realpathSync.native(path);
    } catch {
      // Some network and container file systems cannot answer; the walk below can.
    }
  }
  const parent = dirname(path);
  if (parent === path) return path;
  const realParent = realPath(parent, hops);
  const located = join(realParent, basename(path));
  if (!isLink(located)) return located;
  if (hops >= MAX_LINK_HOPS) throw systemFailure("follow", path, { code: "ELOOP" });
  return realPath(resolve(realParent, readlinkSync(located)), hops + 1);
}

/** True for the folder itself too. Compares text only, so resolve links first. */
export function isInside(folder: string, path: string): boolean {
  if (path === folder || path.startsWith(folder + sep)) return true;
  const way = relative(folder, path);
  return way !== ".." && !way.startsWith(`..${sep}`) && !isAbsolute(way);
}
