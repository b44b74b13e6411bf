export const ROLES = ["Setup", "Build", "Test", "Lint", "Typecheck", "Format", "Check", "Dev"] as const;
export type Role = (typeof ROLES)[number];

/** What people call the command that has each role. */
export const ROLE_NAMES: Record<Role, RegExp> = {
  Setup: /^(?:setup|bootstrap)$/i,
  Build: /^(?:build|compile)$/i,
  Test: /^tests?$/i,
  Lint: /^lint$/i,
  Typecheck: /^(?:type[-_:]?check|(?:check|test|lint)[-_:]types|tsc|mypy)$/i,
  Format: /^(?:format|fmt)$/i,
  Check: /^check$/i,
  Dev: /^dev$/i,
};

/** A script, make target or just recipe. */
export interface ProjectCommand {
  name: string;
  /** What to type to run it. */
  command: string;
  /** The file that defines it. */
  source: string;
  description?: string;
}

/** What one manifest says. */
export interface Facts {
  /** The manifest's name. */
  source?: string;
  languages?: string[];
  manager?: string;
  requires?: string[];
  workspaces?: string[];
  commands?: ProjectCommand[];
  /** The commands of the toolchain, and of tools that the project configures or depends on. */
  toolCommands?: [Role, string][];
}

/** The folder that a manifest is in. */
export interface ManifestFolder {
  has(...names: string[]): boolean;
  /** Here or in a folder above, up to the workspace: a monorepo keeps one lock file for all its packages. */
  hasAbove(name: string): boolean;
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

export function when(condition: unknown, role: Role, command: string): [Role, string][] {
  return condition ? [[role, command]] : [];
}
