import { sep } from "node:path";
import type { Context } from "../../core/context.ts";
import type { Call } from "../../core/definitions.ts";
import { errorCode, Failure, systemFailure } from "../../system/failure.ts";
import { fileFacts } from "../../system/files.ts";
import { type Folder, openFolder } from "../../system/walk.ts";
import {
  globalRulesAt,
  type IgnoreRules,
  inheritedRules,
  isIgnored,
  rulesBelow,
  trackedIn,
  withOwnRules,
} from "./ignore-rules.ts";

const MAX_SCANNED_ENTRIES = 200_000;

export interface TreeEntry {
  name: string;
  lowerName: string;
  isFolder: boolean;
  /** Folders first, then in the order asked for. */
  children: TreeEntry[];
  /** Lower comes first; names settle ties. */
  rank: number;
  isUnreadable?: true;
}

/** What a folder takes from those above it. */
interface Inherited {
  rules: IgnoreRules;
  /** The folder is ignored, and is listed only for what git tracks in it. */
  isAllIgnored: boolean;
  isTracked(path: string): boolean;
}

interface ScanOptions {
  depth: number;
  gitignore: boolean;
  match?: string;
  exclude?: string;
  type?: "all" | "files" | "dirs";
  sort?: "name" | "modified" | "size";
}

/** A glob with a slash is set against the path below the listed folder, and any other against the name. */
function globTest(pattern: string | undefined): ((way: string, name: string) => boolean) | undefined {
  if (!pattern) return undefined;
  const trimmed = pattern.replace(/^\.\/|\/$/g, "");
  const glob = new Bun.Glob(trimmed);
  return trimmed.includes("/") ? (way, name) => glob.match(way + name) : (_, name) => glob.match(name);
}

export function inOrder(a: TreeEntry, b: TreeEntry): number {
  if (a.isFolder !== b.isFolder) return a.isFolder ? -1 : 1;
  if (a.rank !== b.rank) return a.rank - b.rank;
  if (a.lowerName < b.lowerName) return -1;
  return a.lowerName === b.lowerName && a.name < b.name ? -1 : 1;
}

function overLimit(limit: "depth" | "names"): void {
  if (limit === "depth") return;
  throw new Failure(`the folder holds more than ${MAX_SCANNED_ENTRIES} entries at this depth`, {
    hint: "Lower `depth=`, or use `exclude=`.",
  });
}

/**
 * What a folder holds, down to a depth. A link is an entry like a file, and is never followed. For a file that git
 * would commit, only what git tracks is listed.
 */
export async function scanFolder(root: string, options: ScanOptions, ctx: Context, call: Call): Promise<TreeEntry[]> {
  const { depth, type, sort = "name" } = options;
  const trackedOnly = call.isCommitted !== undefined;
  const gitignore = options.gitignore && !trackedOnly;
  const global = gitignore ? await globalRulesAt(root, ctx, call.dependOn) : [];
  const matches = globTest(options.match);
  const excludes = globTest(options.exclude);

  function rankOf(path: string, isFolder: boolean): number {
    if (sort === "size" && isFolder) return 0;
    call.dependOn("file", path);
    return -(fileFacts(path)?.[sort === "size" ? "size" : "mtimeMs"] ?? 0);
  }

  function startingAt(folder: string, rules: IgnoreRules): Inherited {
    return { rules, isAllIgnored: trackedOnly, isTracked: trackedIn(folder, ctx, call.dependOn) };
  }

  function scan({ path: folder, way, files, folders, open }: Folder, above: Inherited): TreeEntry[] {
    const holds = (name: string): boolean => folders.includes(name) || files.some((file) => file.name === name);
    const isNested = way !== "" && holds(".git");
    // A submodule is empty in a clone that has not fetched it.
    if (trackedOnly && isNested) return [];
    const rules = gitignore ? withOwnRules(above.rules, folder, holds, global, call.dependOn) : above.rules;
    const { isAllIgnored, isTracked } = isNested ? startingAt(folder, rules) : above;
    const entries: TreeEntry[] = [];
    const prefix = folder.endsWith(sep) ? folder : folder + sep;
    for (const item of [...folders, ...files]) {
      ctx.host.checkDeadline?.();
      const isFolder = typeof item === "string";
      const name = isFolder ? item : item.name;
      const path = prefix + name;
      const isWanted = isFolder || (type !== "dirs" && (matches?.(way, name) ?? true));
      if (!isWanted || name === ".git" || call.outputs.includes(path)) continue;
      if (excludes?.(way, name)) continue;
      const fitsRule = isAllIgnored || isIgnored(rules, name, isFolder);
      if (fitsRule && !isTracked(path)) continue;
      const rank = sort === "name" || (!isFolder && item.isSymbolicLink()) ? 0 : rankOf(path, isFolder);
      const entry: TreeEntry = { name, lowerName: name.toLowerCase(), isFolder, children: [], rank };
      try {
        if (isFolder && way.split("/").length < depth) call.dependOn("directory", path);
        const inner = isFolder ? open(name) : undefined;
        if (inner) entry.children = scan(inner, { rules: rulesBelow(rules, name), isAllIgnored: fitsRule, isTracked });
      } catch (error) {
        if (errorCode(error) === undefined) throw error;
        entry.isUnreadable = true;
      }
      // When only folders are listed, the glob applies to folders.
      if (type !== "dirs" || entry.children.length > 0 || (matches?.(way, name) ?? true)) entries.push(entry);
    }
    return entries.sort(inOrder);
  }

  const facts = fileFacts(root);
  if (!facts) throw systemFailure("list", root, { code: "ENOENT" });
  if (!facts.isDirectory()) throw new Failure(`cannot list ${root}: it is not a folder`, { hint: "Name a folder." });
  call.dependOn("directory", root);
  const top = openFolder(root, { maxDepth: depth - 1, maxNames: MAX_SCANNED_ENTRIES, overLimit });
  return scan(top, startingAt(root, gitignore ? inheritedRules(root, global, ctx, call.dependOn) : []));
}
