import { posix } from "node:path";
import { BLOCK_NAME } from "../../context/documents/outputs.ts";
import { DEFAULT_PACK } from "../../context/documents/store.ts";
import { COMMON_FILE } from "../../services/assistants/store.ts";
import { isFolder } from "../../system/files.ts";
import { foldersUnder } from "../../system/walk.ts";
import { decodeText } from "../../text/decode.ts";
import { findImports, withoutClosingPunctuation } from "../../text/host-imports.ts";
import { hasManagedBlock, removeManagedBlock } from "../../text/managed-block.ts";
import { type Disk, mayHoldOutput } from "./disk.ts";
import type { LocalTest } from "./local-files.ts";

// The instructions that a team wrote by hand, at the top of the workspace and in its folders. They stay where they are.

export const BLOCK = "perseus-agents";
const NESTED_NAMES = [COMMON_FILE, "CLAUDE.md", "GEMINI.md"];
/** Of a folder's files with text, the first here goes to the assistants that load none of them. */
export const TOP_NAMES = [
  COMMON_FILE,
  "CLAUDE.md",
  ".claude/CLAUDE.md",
  ".github/copilot-instructions.md",
  "GEMINI.md",
  "AGENT.md",
  ".cursorrules",
];
/** What lies in these is about some other project. */
const NOT_OUR_FOLDERS = /^(?:\..*|node_modules|vendor|third[_-]party|_*fixtures_*|testdata|templates?)$/i;
const MAX_DEPTH = 6;
const MAX_NAMES = 200_000;

export interface InstructionFile {
  /** From its folder, as are `imports` and `sameAs`. */
  name: string;
  /** What people wrote in it. Empty when that is nothing but imports. */
  text: string;
  imports: string[];
  /** The names that a link makes one file with it. */
  sameAs: string[];
  /** Every render rewrites it, so a copy would not stay true. */
  isRendered: boolean;
}

export interface InstructionFolder {
  /** Empty, or ending in a slash. */
  way: string;
  /** Those that would be there without a sync, and that git would commit. */
  files: InstructionFile[];
  /** The paths of the files that hold a block of ours. */
  withBlock: string[];
}

function readFolder(way: string, names: readonly string[], disk: Disk, isLocal: LocalTest): InstructionFolder {
  const folder: InstructionFolder = { way, files: [], withBlock: [] };
  const pathOf = (name: string): string => disk.resolve(way + name);
  for (const name of names) {
    const path = pathOf(name);
    const found = mayHoldOutput(path) && !isFolder(disk.absolute(path)) ? disk.read(path)?.bytes : undefined;
    if (!found) continue;
    const bytes = removeManagedBlock(found, BLOCK, path);
    if (bytes !== found) folder.withBlock.push(way + name);
    const isOnlyOurs = bytes !== found && path === way + name && decodeText(bytes).trim() === "";
    if (isOnlyOurs || isLocal(path)) continue;
    const text = decodeText(removeManagedBlock(bytes, BLOCK_NAME, path)).trim();
    const imports = findImports(text)
      .map(({ word }) => posix.join(posix.dirname(name), withoutClosingPunctuation(word)))
      .filter((imported) => names.includes(imported));
    const pack = disk.read(DEFAULT_PACK);
    folder.files.push({
      name,
      text: imports.length > 0 && /^(?:\s*(?:@\S+|#.*)(?:\n|$))*$/.test(text) ? "" : text,
      imports,
      sameAs: names.filter((other) => other !== name && pathOf(other) === path),
      isRendered: !!pack && decodeText(pack.bytes).includes(path) && !hasManagedBlock(bytes, BLOCK_NAME, path),
    });
  }
  return folder;
}

/** The top comes first. Another repository's folders, and skills, are left out. */
export function findInstructions(disk: Disk, isLocal: LocalTest): [InstructionFolder, ...InstructionFolder[]] {
  const nested: InstructionFolder[] = [];
  for (const folder of foldersUnder(disk.workspace, { maxDepth: MAX_DEPTH, maxNames: MAX_NAMES, unreadable() {} })) {
    const { way, files } = folder;
    const has = (name: string): boolean => files.some((file) => file.name === name);
    const isOther = way !== "" && (has(".git") || has("SKILL.md") || folder.folders.includes(".git"));
    // Asking git's rules about every folder would cost more than the walk, so below the top only a find is asked about.
    const isOurs = (name: string): boolean =>
      !NOT_OUR_FOLDERS.test(name) && (way !== "" || (mayHoldOutput(name) && !isLocal(name)));
    folder.folders = isOther ? [] : folder.folders.filter(isOurs);
    if (way !== "" && !isOther && NESTED_NAMES.some(has) && !isLocal(way.slice(0, -1)))
      nested.push(readFolder(way, NESTED_NAMES, disk, isLocal));
  }
  return [readFolder("", TOP_NAMES, disk, isLocal), ...nested];
}
