import { Failure } from "../../system/failure.ts";
import type { Family } from "./languages.ts";
import type { Role } from "./roles.ts";

/** A script, make target, recipe or task. */
export interface ProjectCommand {
  name: string;
  /** What to type to run it. */
  command: string;
  /** The file that defines it. */
  source: string;
  /** What runs it, such as `make`. It is `npm` for every package script, and `script` for a file of its own. */
  runner: string;
  description?: string;
  /** The shell text that it runs, as far as that can be told. */
  body?: string;
  /** The commands of the same runner that run with it. */
  needs?: string[];
}

export type ToolCommand = [role: Role, command: string];

/** What one manifest says. */
export interface Facts {
  /** The manifest's name. */
  source?: string;
  /** Unset for a task runner or build system that serves any language. */
  family?: Family;
  /** What the manifest suggests, for a project that has no source yet. */
  languages?: string[];
  purpose?: string;
  manager?: string;
  requires?: string[];
  workspaces?: string[];
  commands?: ProjectCommand[];
  /** The files and folders that hold more of mise's tasks, in place of the usual ones. */
  miseIncludes?: string[];
  /** The commands of the toolchain, and of tools that the project configures or depends on. */
  toolCommands?: ToolCommand[];
  /** The words that start a program which the project installs for itself, such as `npx`. */
  launcherOf?(program: string): string | undefined;
}

/** The folder that a manifest is in. */
export interface ManifestFolder {
  /** A name may be a path, such as `bin/rails`. */
  has(...names: string[]): boolean;
  /** Sorted. */
  matching(pattern: RegExp): string[];
  /** The folders that hold this one, nearest first: a monorepo keeps one lock file for all its packages. */
  above(): ManifestFolder[];
  /** Undefined when the file is absent or unusable; the second is reported. */
  read<T>(name: string, parse: (text: string) => T): T | undefined;
}

export type Table = Record<string, unknown>;

/** The table at those keys. Manifests are written by hand, so anything else counts as empty. */
export function tableAt(value: unknown, ...keys: string[]): Table {
  const found = keys.reduce((parent, key) => (parent as Table | null | undefined)?.[key], value);
  return typeof found === "object" && found !== null && !Array.isArray(found) ? (found as Table) : {};
}

export function textsIn(value: unknown): string[] {
  return [value].flat().filter((item): item is string => typeof item === "string" && item.trim() !== "");
}

/** `label version`, for the first of `versions` that is given. */
export function requirement(label: string, ...versions: unknown[]): string[] {
  return textsIn(versions)
    .slice(0, 1)
    .map((version) => `${label} ${version}`);
}

/** The version in a file such as `.nvmrc`. */
export function pinnedVersion(text: string): string | undefined {
  return /^[ \t]*([^\s#]+)/m.exec(text)?.[1];
}

export function when(condition: unknown, role: Role, command: string): ToolCommand[] {
  return condition ? [[role, command]] : [];
}

export function hasHereOrAbove(around: ManifestFolder, name: string): boolean {
  return around.has(name) || around.above().some((folder) => folder.has(name));
}

/** Allows comments and a last comma. */
export function jsonTable(text: string): Table {
  const value: unknown = text.trim() === "" ? undefined : Bun.JSONC.parse(text);
  if (tableAt(value) !== value) throw new Failure("it does not hold an object");
  return tableAt(value);
}

export function tomlTable(text: string): Table {
  return tableAt(Bun.TOML.parse(text));
}
