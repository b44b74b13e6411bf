import { sep } from "node:path";
import type { Context } from "../../core/context.ts";
import type { Call } from "../../core/definitions.ts";
import { isWithinBoundary } from "../../core/gates.ts";
import { displayPath } from "../../core/workspace.ts";
import { describeError } from "../../system/failure.ts";
import { type FolderEntry, fileFacts, isFolder, isInside, isLink, listFolder, realPath } from "../../system/files.ts";
import type { Root } from "./roots.ts";

/** A file found by names and sizes alone. */
export interface Found {
  root: Root;
  /** Its folder's name, or its own without the suffix. */
  stem: string;
  /** The folders between the root and it, joined by `/`. */
  category: string;
  path: string;
  mtime: number;
  size: number;
}

const MAX_CATEGORY_DEPTH = 4;
const MAX_VISITED = 20_000;
const NOT_SCANNED = new Set(["node_modules", "venv", "__pycache__", "site-packages"]);

function staysInWorkspace(path: string, ctx: Context): boolean {
  if (isWithinBoundary(path, ctx)) return true;
  ctx.warn(
    `${displayPath(path, ctx.workspace)} is left out: it links outside the workspace. Copy it into the project.`,
  );
  return false;
}

/** In the order of their paths. What cannot be read is left out with a warning. */
export function scanRoot(root: Root, ctx: Context, dependOn?: Call["dependOn"]): Found[] {
  const found: Found[] = [];
  const confined = root.scope === "project";
  const inFolder = root.suffix[0] === "/" ? sep + root.suffix.slice(1) : undefined;
  const linkedFolders = new Set<string>();
  let visited = 0;

  const take = (path: string, stem: string, category: string): boolean => {
    dependOn?.("file", path);
    const facts = fileFacts(path);
    if (!facts?.isFile()) return false;
    if (!confined || !isLink(path) || staysInWorkspace(path, ctx)) {
      found.push({ root, stem, category, path, mtime: facts.mtimeMs, size: facts.size });
    }
    return true;
  };

  const visit = (entry: FolderEntry, folder: string, category: string, depth: number): void => {
    const { name } = entry;
    const path = folder + sep + name;
    const linked = entry.isSymbolicLink();
    if (!(linked ? isFolder(path) : entry.isDirectory())) {
      if (inFolder || !name.endsWith(root.suffix) || name === "README.md") return;
      take(path, name.slice(0, -root.suffix.length), category);
      return;
    }
    if (linked && confined && !staysInWorkspace(path, ctx)) return;
    if ((inFolder && take(path + inFolder, name, category)) || depth >= MAX_CATEGORY_DEPTH) return;
    if (linked) {
      const target = realPath(path);
      if (linkedFolders.has(target) || isInside(target, realPath(folder))) return;
      linkedFolders.add(target);
    }
    walk(path, category ? `${category}/${name}` : name, depth + 1);
  };

  const walk = (folder: string, category: string, depth: number): void => {
    dependOn?.("directory", folder);
    try {
      for (const entry of listFolder(folder).sort((a, b) => (a.name < b.name ? -1 : 1))) {
        if (++visited > MAX_VISITED) return;
        if (entry.name[0] !== "." && !NOT_SCANNED.has(entry.name)) visit(entry, folder, category, depth);
      }
    } catch (error) {
      ctx.warn(describeError(error));
    }
  };

  if (!isFolder(root.folder)) dependOn?.("directory", root.folder);
  else if (!confined || staysInWorkspace(root.folder, ctx)) walk(root.folder, "", 0);
  if (visited > MAX_VISITED) {
    ctx.warn(`${root.folder} holds over ${MAX_VISITED} names, and the rest are left out. Move what is not in use.`);
  }
  return found;
}
