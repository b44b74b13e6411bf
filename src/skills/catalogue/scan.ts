import { sep } from "node:path";
import type { Context } from "../../core/context.ts";
import type { Call } from "../../core/definitions.ts";
import { isWithinBoundary } from "../../core/gates.ts";
import { displayPath } from "../../core/workspace.ts";
import { describeError } from "../../system/failure.ts";
import { fileFacts, isFolder, isLink } from "../../system/files.ts";
import { foldersUnder, inPathOrder } from "../../system/walk.ts";
import type { Root } from "./roots.ts";

/** A file found by names and sizes alone. */
export interface FoundFile {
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
export function scanRoot(root: Root, ctx: Context, dependOn?: Call["dependOn"]): FoundFile[] {
  const found: FoundFile[] = [];
  const isOwnFolder = root.scope !== "project";
  const follows = (path: string): boolean => isOwnFolder || staysInWorkspace(path, ctx);
  const inFolder = root.suffix[0] === "/" ? sep + root.suffix.slice(1) : undefined;

  const take = (path: string, stem: string, category: string): boolean => {
    dependOn?.("file", path);
    const facts = fileFacts(path);
    if (!facts?.isFile()) return false;
    if (isOwnFolder || !isLink(path) || follows(path))
      found.push({ root, stem, category, path, mtime: facts.mtimeMs, size: facts.size });
    return true;
  };

  dependOn?.("directory", root.folder);
  if (!isFolder(root.folder) || !follows(root.folder)) return [];
  const tooMany = `${root.folder} holds over ${MAX_VISITED} names, and the rest are left out. Move what is not in use.`;
  for (const folder of foldersUnder(root.folder, {
    maxDepth: MAX_CATEGORY_DEPTH,
    maxNames: MAX_VISITED,
    overLimit: (limit) => limit === "names" && ctx.warn(tooMany),
    skips: ({ name }) => name[0] === "." || NOT_SCANNED.has(name),
    follows,
    unreadable: (error) => ctx.warn(describeError(error)),
  })) {
    const [prefix, category] = [folder.path + sep, folder.way.slice(0, -1)];
    if (category) dependOn?.("directory", folder.path);
    if (inFolder) folder.folders = folder.folders.filter((name) => !take(prefix + name + inFolder, name, category));
    for (const { name } of inFolder ? [] : folder.files) {
      if (name.endsWith(root.suffix) && name !== "README.md")
        take(prefix + name, name.slice(0, -root.suffix.length), category);
    }
  }
  // One folder of skills comes sorted.
  return inFolder && found.every(({ category }) => !category)
    ? found
    : found.sort((a, b) => inPathOrder(a.path, b.path));
}
