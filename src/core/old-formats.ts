// The first release took `$HOME/x` for a folder named `$HOME` in the workspace, and `$PWD/x` for `WD/x` in the state
// folder. What it stored there moves to the place that the setting means.
import { basename, dirname, extname, join, relative, sep } from "node:path";
import { describeError } from "../system/failure.ts";
import { exists, fileFacts, isFolder, isInside, isLink, readBytes, realPath } from "../system/files.ts";
import type { Environment } from "../system/host.ts";
import { runNow } from "../system/run-now.ts";
import { foldersUnder } from "../system/walk.ts";
import { createFile, removeEmptyFolder, removeFile } from "../system/writes.ts";
import { plural } from "../text/markdown.ts";
import { sha256 } from "../text/scalars.ts";
import type { ConfigInputs } from "./config.ts";
import { readTextIfPresent } from "./text-files.ts";

const MAX_FILE_BYTES = 1024 * 1024 * 1024;

const OWNER_IN_NAME = /\b(?:[0-9a-f]{16}|[0-9a-f]{12})\b/;
const OWNER_IN_TEXT = /^(?:workspace(?:_hash)?: |repository: (?:git|dir)-)["']?(.+?)["']?$/m;

/** Whether a record is another workspace's. The first release named its owner by path, path hash or the id in `.git`. */
function namesAnotherWorkspace(name: string, bytes: Uint8Array, workspace: string): boolean {
  const owner = OWNER_IN_NAME.exec(name)?.[0] ?? OWNER_IN_TEXT.exec(new TextDecoder().decode(bytes))?.[1];
  if (owner === undefined || owner === workspace || sha256(workspace).startsWith(owner)) return false;
  return !readTextIfPresent(join(workspace, ".git", "perseus-id"))?.includes(owner);
}

/** Never replaces a file: other content under the same name is kept beside it. Copies, as the disks may differ. */
function keepAt(path: string, bytes: Uint8Array, isPrivate: boolean): void {
  const extension = extname(path);
  const stem = basename(path, extension).replace(/_\d+$/, "");
  for (let count = 0; ; count++) {
    const free = count === 0 ? path : join(dirname(path), `${stem}_${count}${extension}`);
    if (createFile(free, bytes, { private: isPrivate })) return;
    if (fileFacts(free)?.isFile() && Buffer.compare(readBytes(free, MAX_FILE_BYTES), bytes) === 0) return;
  }
}

/** The folders at a path, the deepest first, and all else that is there. Links are never followed. */
function contentsOf(root: string): { folders: string[]; others: string[] } {
  if (isLink(root) || !isFolder(root)) return { folders: [], others: [root] };
  const folders = [...foldersUnder(root, { maxDepth: Number.POSITIVE_INFINITY })];
  const others = folders.flatMap(({ path, files }) => files.map(({ name }) => join(path, name)));
  return { folders: folders.map(({ path }) => path).reverse(), others };
}

/** Gives the number of files moved. */
function moveTree(from: string, to: string, moves: (path: string) => boolean): number {
  const { folders, others } = contentsOf(from);
  const files = others.filter(moves);
  for (const path of files) {
    const isPrivate = ((fileFacts(path)?.mode ?? 0) & 0o077) === 0;
    keepAt(join(to, relative(from, path)), readBytes(path, MAX_FILE_BYTES), isPrivate);
    removeFile(path);
  }
  // The only link that a store holds points at its newest checkpoint, and the next checkpoint makes it again.
  for (const path of others) if (basename(path) === "latest.yaml" && isLink(path)) removeFile(path);
  for (const folder of folders) removeEmptyFolder(folder);
  return files.length;
}

export function moveMisreadData(key: string, from: string, to: string, at: ConfigInputs): void {
  const root = [at.stateDir, at.workspace].find((folder) => isInside(folder, from)) ?? dirname(from);
  const name = relative(root, from);
  if (name === "" || realPath(from) !== join(realPath(root), name) || isInside(from, realPath(to))) return;
  const found = `data for \`${key}\` in ${from}`;
  // Files that came with a clone are not the user's, and must not be moved in among their own records.
  if (root === at.workspace && exists(join(root, ".git")) && mayBeTracked(name.split(sep)[0] ?? "", root, at.env)) {
    at.warn(
      `the ${found} is not moved to ${to}, as git may track it. If it is yours, untrack it with \`git rm -r --cached\`.`,
    );
    return;
  }
  // Every project shared the one misread folder, and each takes its own part of it.
  const isSplit = root === at.stateDir && isInside(at.workspace, to) && !isInside(at.stateDir, to);
  const moves = (path: string): boolean => {
    if (isLink(path) || !fileFacts(path)?.isFile()) return false;
    return !isSplit || !namesAnotherWorkspace(relative(from, path), readBytes(path, MAX_FILE_BYTES), at.workspace);
  };
  if (at.leavesNoTrace()) {
    if (contentsOf(from).others.some(moves))
      at.warn(`${found} waits to move to ${to}. The next command that uses it moves it.`);
    return;
  }
  try {
    at.locked(`misread ${from}`, () => {
      const moved = moveTree(from, to, moves);
      let above = dirname(from);
      while (above !== root && isInside(root, above) && removeEmptyFolder(above)) above = dirname(above);
      if (moved > 0) at.warn(`moved ${plural(moved, "file")} of ${found} to ${to}, which is what the setting means.`);
    });
  } catch (error) {
    at.warn(`some ${found} is not moved yet: ${describeError(error)}`);
  }
}

/** True when git cannot say. */
function mayBeTracked(name: string, workTree: string, env: Environment): boolean {
  const git = ["git", "-c", "core.fsmonitor=false", "--literal-pathspecs", "ls-files", "--", name];
  const { exitCode, stdout } = runNow(git, workTree, env);
  return exitCode !== 0 || stdout.length > 0;
}
