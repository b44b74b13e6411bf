import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { Failure } from "../system/failure.ts";
import { exists, isFolder, isInside, realPath } from "../system/files.ts";
import { sha256 } from "../text/scalars.ts";

export const PERSEUS_FOLDER = ".perseus";
export const DEFAULT_SOURCE = ".perseus/context.md";

/** An absolute path from one that a person typed: `~` is the home folder, and the rest starts at `base`. */
export function expandPath(typed: string, base: string, home: string): string {
  const isHome = typed === "~" || typed.startsWith("~/") || typed.startsWith(`~${sep}`);
  return isHome ? join(home, typed.slice(1)) : resolve(base, typed);
}

/** Whether a folder holds `.git`, or a `.perseus/` that is not the state folder. */
export function isMarked(folder: string, stateDir: string): boolean {
  const marker = join(folder, PERSEUS_FOLDER);
  return exists(join(folder, ".git")) || (isFolder(marker) && realPath(marker) !== realPath(stateDir));
}

/**
 * The nearest folder from `start` upward that holds `.perseus/` or `.git`, else `start`. The home folder is
 * never reached this way: a repository of dotfiles there must not make everything under it one workspace.
 */
export function findWorkspace(start: string, home: string, stateDir: string): string {
  const realStart = realPath(start);
  for (let folder = realStart; ; folder = dirname(folder)) {
    if (isMarked(folder, stateDir)) {
      return folder === realStart || folder !== realPath(home) ? folder : realStart;
    }
    if (dirname(folder) === folder) return realStart;
  }
}

/** The boundary: where a link that a clone supplies may lead. Git's own files lie beyond it, as they can hold tokens. */
export function isProjectFile(real: string, root: string): boolean {
  return isInside(root, real) && real !== `${root}${sep}.git` && !real.startsWith(`${root}${sep}.git${sep}`);
}

/**
 * Whether a path goes into the workspace and a link there takes it out again. A path that never enters is the
 * person's own choice, and so is a link in their home folder.
 */
export function leavesByLink(path: string, workspace: string, home: string): boolean {
  const real = realPath(path);
  if (real === path || isProjectFile(real, workspace) || workspace === realPath(home)) return false;
  for (let folder = dirname(path); folder !== dirname(folder); folder = dirname(folder)) {
    if (isInside(workspace, realPath(folder))) return true;
  }
  return false;
}

export function linkRefusal(path: string, workspace: string, hint: string): Failure {
  return new Failure(`a link leads ${displayPath(path, workspace)} outside the workspace, which is not allowed`, {
    hint,
  });
}

/** Where a source's relative paths start: its folder, or the one above when that is `.perseus`. */
export function baseOfSource(source: string): string {
  const folder = dirname(source);
  return realPath(basename(folder) === PERSEUS_FOLDER ? dirname(folder) : folder);
}

/** A short name for a path. Data that must follow a project goes under `ctx.identity.key` instead. */
export function workspaceHash(workspace: string): string {
  return sha256(workspace).slice(0, 16);
}

/** Relative with forward slashes when inside `folder`, so that output is the same on every machine. */
export function displayPath(path: string, folder: string): string {
  if (!isAbsolute(path) || !isInside(folder, path)) return path;
  return relative(folder, path).replaceAll(sep, "/") || ".";
}
