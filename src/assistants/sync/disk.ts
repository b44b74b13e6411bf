import { join, posix } from "node:path";
import type { Context } from "../../core/context.ts";
import { displayPath } from "../../core/workspace.ts";
import { isForeignFile } from "../../services/owned-files/foreign.ts";
import { isInGitFolder, writeRefusal } from "../../services/owned-files/guard.ts";
import { Failure } from "../../system/failure.ts";
import { exists, fileFacts, isInside, isLink, readBytes, realPath } from "../../system/files.ts";
import type { Adapter } from "./adapters.ts";
import { MAX_FILE_BYTES, SOURCE_FOLDERS } from "./read-sources.ts";

const NEVER_WRITTEN =
  /(?:^|\/)(?:\.perseus|\.\.)[. ]*(?:\/|$)|^\/|^[a-z]:|[\\\0\n\r]|^platform\/[^/]+\/adapter\.json$/i;

/** Whether a path from the top of the workspace may hold an output: in it, and not git's, Perseus's or a source. */
export function mayHoldOutput(path: string): boolean {
  return (
    !isInGitFolder(path) &&
    !NEVER_WRITTEN.test(path) &&
    !SOURCE_FOLDERS.includes(path.split("/", 1)[0]?.toLowerCase() ?? "")
  );
}

export function outputFolders(adapter: Adapter): string[] {
  const { outputDir, skillsOutputDir, skillsAlsoRead = [], commandsOutputDir, instructionsOutputDir } = adapter;
  const folders = [outputDir, skillsOutputDir, ...skillsAlsoRead, commandsOutputDir, instructionsOutputDir];
  return folders.filter((folder) => folder !== undefined);
}

export function requireSafeAdapter(adapter: Adapter, ctx: Context): void {
  const { file, fileExtension, commandsExtension, instructionsExtension, contextFile, mcp } = adapter;
  if (file === undefined) return;
  const suffixes = [fileExtension, commandsExtension, instructionsExtension].filter(
    (suffix) => suffix && !mayHoldOutput(`name${suffix}`),
  );
  const places = [...outputFolders(adapter), ...(contextFile ? [contextFile] : []), ...(mcp?.files ?? [])];
  const isForeign = (place: string): boolean =>
    place === contextFile && isForeignFile(realPath(join(ctx.workspace, place)), { keepsText: true }, ctx);
  const bad = places.find((place) => place === "." || !mayHoldOutput(place) || isForeign(place)) ?? suffixes[0];
  if (bad === undefined) return;
  throw new Failure(`an adapter may not write to ${bad}`, {
    place: { file },
    hint: "Name a folder inside the workspace, apart from .git, .perseus and the sources, and a context file that is a document.",
  });
}

export function requireRealFolder(path: string, disk: Disk): void {
  if (disk.resolve(path) === path) return;
  throw new Failure("it is behind a symbolic link", {
    place: { file: path },
    hint: "Replace the link with a real file or folder.",
  });
}

export interface FileOnDisk {
  bytes: Uint8Array;
  mode: number;
}

/** The workspace's files as a sync sees them. Each folder is looked at once, however many outputs it holds. */
export class Disk {
  readonly workspace: string;
  /** For the home folder: the real places of its folders that may have been moved, by their usual paths. */
  readonly moved: ReadonlyMap<string, string> | undefined;
  /** A person's own settings may get secrets. */
  readonly newSettingsMode: number | undefined;
  private readonly ctx: Context;
  private readonly folders = new Map<string, { path: string; exists: boolean }>();

  constructor(ctx: Context, moved?: ReadonlyMap<string, string>) {
    this.moved = moved;
    this.newSettingsMode = moved && 0o600;
    this.workspace = ctx.workspace;
    this.ctx = ctx;
    this.folders.set(".", { path: ".", exists: true });
  }

  absolute(path: string): string {
    for (const [usual, real] of this.moved ?? [])
      if (path === usual || path.startsWith(`${usual}/`)) return realPath(real + path.slice(usual.length));
    return this.moved ? realPath(join(this.workspace, path)) : join(this.workspace, path);
  }

  /** The links in a person's home folder are their own, and may lead anywhere. */
  private resolveAtHome(path: string, moved: ReadonlyMap<string, string>): string {
    const real = this.absolute(path);
    const [usual, folder] = [...moved].find(([, each]) => isInside(each, real)) ?? ["", this.workspace];
    return isInside(folder, real) ? posix.join(usual, displayPath(real, folder)) : path;
  }

  private folder(path: string): { path: string; exists: boolean } {
    let known = this.folders.get(path);
    if (!known) {
      const resolved = this.resolve(path);
      known = { path: resolved, exists: this.folder(posix.dirname(path)).exists && exists(this.absolute(resolved)) };
      this.folders.set(path, known);
    }
    return known;
  }

  /** Where a path leads once its links are followed. It starts with `..` when a link may not be written through. */
  resolve(path: string): string {
    if (this.moved) return this.resolveAtHome(path, this.moved);
    const parent = this.folder(posix.dirname(path));
    const located = parent.path === "." ? posix.basename(path) : `${parent.path}/${posix.basename(path)}`;
    if (!parent.exists || !isLink(this.absolute(located))) return located;
    if (writeRefusal(this.absolute(located), "perseus", this.ctx)) return "../outside";
    return displayPath(realPath(this.absolute(located)), this.workspace);
  }

  read(path: string): FileOnDisk | undefined {
    const facts = this.moved || this.folder(posix.dirname(path)).exists ? fileFacts(this.absolute(path)) : undefined;
    return facts && { bytes: readBytes(this.absolute(path), MAX_FILE_BYTES), mode: facts.mode & 0o777 };
  }
}
