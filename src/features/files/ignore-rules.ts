import { join, relative, resolve, sep } from "node:path";
import type { Ignore } from "ignore";
import type { Call } from "../../core/definitions.ts";
import { readText, readTextIfPresent } from "../../core/text-files.ts";
import { fileFacts, isFolder, isInside, isLink } from "../../system/files.ts";

interface Layer {
  matcher: Ignore;
  /** From the ignore file's folder to the current one: empty, or ending in a slash. */
  way: string;
}

/** The ignore files that apply in one folder, the strongest first. */
export type IgnoreRules = readonly Layer[];

type DependOn = Call["dependOn"];

function newMatcher(): Ignore {
  return (require("ignore") as typeof import("ignore"))({ ignorecase: false, allowRelativePaths: true });
}

/** Git does not follow a link here either. A file of comments alone, as `git init` leaves, spares the library. */
function layersFrom(file: string, dependOn: DependOn): Layer[] {
  dependOn("file", file);
  const text = fileFacts(file)?.isFile() && !isLink(file) ? readText(file) : "";
  return /^(?!#)[ \t]*\S/m.test(text) ? [{ matcher: newMatcher().add(text), way: "" }] : [];
}

/** In a worktree or submodule `.git` is a file that leads to the real folder. */
function excludeFile(repository: string): string {
  let folder = join(repository, ".git");
  if (fileFacts(folder)?.isFile()) {
    folder = resolve(repository, readText(folder).replace("gitdir:", "").trim());
    if (isFolder(folder)) folder = resolve(folder, readTextIfPresent(join(folder, "commondir"))?.trim() ?? ".");
  }
  return join(folder, "info", "exclude");
}

export function isIgnored(rules: IgnoreRules, name: string, isFolder: boolean): boolean {
  for (const { matcher, way } of rules) {
    const { ignored, unignored } = matcher.test(way + name + (isFolder ? "/" : ""));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The same rules, seen from a subfolder. */
export function rulesBelow(rules: IgnoreRules, name: string): IgnoreRules {
  return rules.map(({ matcher, way: above }) => {
    const way = `${above}${name}/`;
    if (!matcher.ignores(way)) return { matcher, way };
    // The folder was asked for by name or let back in by a stronger file, so this one must not hide all it holds.
    return {
      matcher: newMatcher()
        .add(matcher)
        .add(`!/${way.replace(/[\\*?[\]]/g, "\\$&")}`),
      way,
    };
  });
}

/** Adds a folder's own ignore files. A repository starts afresh. */
export function withOwnRules(
  rules: IgnoreRules,
  folder: string,
  holds: (name: string) => boolean,
  dependOn: DependOn,
): IgnoreRules {
  const weaker = holds(".git") ? layersFrom(excludeFile(folder), dependOn) : rules;
  return holds(".gitignore") ? [...layersFrom(join(folder, ".gitignore"), dependOn), ...weaker] : weaker;
}

/** What the folders from the workspace down hand on to `folder`. */
export function inheritedRules(folder: string, workspace: string, dependOn: DependOn): IgnoreRules {
  if (folder === workspace || !isInside(workspace, folder)) return [];
  let rules: IgnoreRules = [];
  let above = workspace;
  for (const name of relative(workspace, folder).split(sep)) {
    const holds = (entry: string): boolean => entry !== ".git" || fileFacts(join(above, entry)) !== undefined;
    rules = rulesBelow(withOwnRules(rules, above, holds, dependOn), name);
    above = join(above, name);
  }
  return rules;
}
