// The one walk through a tree of folders, with one treatment of links, loops and limits.
import { sep } from "node:path";
import { type FolderEntry, isFolder, isInside, listFolder, realPath } from "./files.ts";

export interface WalkRules {
  /** How many folders below the root the walk goes. */
  maxDepth: number;
  /** How many names it looks at in all. */
  maxNames?: number;
  /** Told of each folder that is too deep, and of the one where the names run out. It may throw. */
  overLimit?(limit: "depth" | "names", path: string): void;
  /** Leaves a name out before anything else is asked about it. `way` is its folder's. */
  skips?(entry: FolderEntry, way: string): boolean;
  /** Whether a link stands for what it leads to, or is left out. Without this, a link is a file and is not followed. */
  follows?(link: string): boolean;
  /** A folder that links lead to is opened once, unless this is set. A link to a folder above is never followed. */
  repeats?: boolean;
  /** Without this, a folder that cannot be read ends the walk. */
  unreadable?(error: unknown): void;
}

export interface Folder {
  path: string;
  /** From the root, with forward slashes: empty, or ending in a slash. */
  way: string;
  /** Whatever is not a folder, unsorted. */
  files: FolderEntry[];
  /** Sorted. `foldersUnder` goes on into those that are left here. */
  folders: string[];
  /** Undefined for one that is past a limit or that the walk has been to. */
  open(name: string): Folder | undefined;
}

/** A missing folder is empty. */
export function openFolder(root: string, rules: WalkRules): Folder {
  const { maxDepth, maxNames = Number.POSITIVE_INFINITY, skips, follows } = rules;
  const opened = new Set<string>();
  let room = maxNames;

  function list(path: string): FolderEntry[] {
    try {
      return listFolder(path);
    } catch (error) {
      if (!rules.unreadable) throw error;
      rules.unreadable(error);
      return [];
    }
  }

  /** `trail` has the real paths of this folder and of those that led to it. */
  function read(path: string, way: string, trail: string[]): Folder {
    const prefix = path.endsWith(sep) ? path : path + sep;
    const [real = path] = trail;
    const files: FolderEntry[] = [];
    const folders: string[] = [];
    const targets = new Map<string, string>();
    let entries = list(path);
    opened.add(real);
    if (entries.length > room) rules.overLimit?.("names", path);
    const fitting = room;
    room -= entries.length;
    if (room < 0) entries = entries.sort(byName).slice(0, fitting);
    for (const entry of entries) {
      if (skips?.(entry, way)) continue;
      if (entry.isDirectory()) folders.push(entry.name);
      else if (!follows || !entry.isSymbolicLink()) files.push(entry);
      else if (follows(prefix + entry.name)) {
        if (!isFolder(prefix + entry.name)) files.push(entry);
        else targets.set(entry.name, realPath(prefix + entry.name));
      }
    }
    for (const [name, target] of targets) if (!trail.some((above) => isInside(target, above))) folders.push(name);
    const open = (name: string): Folder | undefined => {
      const target = targets.get(name) ?? real + sep + name;
      if (room < 0 || (opened.has(target) && !rules.repeats)) return undefined;
      if (trail.length <= maxDepth) return read(prefix + name, `${way}${name}/`, [target, ...trail]);
      rules.overLimit?.("depth", prefix + name);
      return undefined;
    };
    return { path, way, files, folders: folders.sort(), open };
  }

  return read(root, "", [follows ? realPath(root) : root]);
}

function byName(a: FolderEntry, b: FolderEntry): number {
  return a.name < b.name ? -1 : 1;
}

/** The root and every folder below it, each before those that it holds. */
export function* foldersUnder(root: string, rules: WalkRules): Generator<Folder> {
  function* from(folder: Folder | undefined): Generator<Folder> {
    if (!folder) return;
    yield folder;
    for (const name of folder.folders) yield* from(folder.open(name));
  }
  yield* from(openFolder(root, rules));
}

/** The order of a listing that gives each folder's names sorted, and a subfolder's in its place among them. */
export function inPathOrder(a: string, b: string): number {
  return a.replace(/[\\/]/g, "\0") < b.replace(/[\\/]/g, "\0") ? -1 : 1;
}
