// A Makefile or justfile together with the files that it takes in by a path that is written out.
import { join, posix } from "node:path";
import { exists } from "../../system/files.ts";
import type { Facts, ProjectCommand } from "./facts.ts";
import type { ProjectFiles } from "./project-files.ts";
import { JUSTFILE_NAME, justRecipes, MAKEFILE_NAMES, makeTargets } from "./recipes.ts";

const MAX_FILES = 50;
const MAX_LENGTH = 1024 * 1024;
/** No variable, nothing above the folder, no `.env`, and a `*` only in the name. */
const PLAIN_PATH = /^(?:(?!\.\.\/)[\w.-]{1,255}\/){0,12}(?!\.env)[\w.-]{0,255}(?:\*[\w.-]{0,255})?$/;

/** The paths that the text of the file `from` names, seen from the folder of the first file. */
type Includes = (text: string, from: string) => string[];

const makeIncludes: Includes = (text) =>
  Array.from(text.matchAll(/^ *[-s]?include[ \t]([^#\n]+)/gm), ([, paths = ""]) => paths.match(/\S+/g) ?? []).flat();

const justImports: Includes = (text, from) =>
  Array.from(text.matchAll(/^import\??[ \t]+["']([^"'\n]+)/gm), ([, path = ""]) =>
    posix.join(posix.dirname(from), path),
  );

/** A submodule is empty in a clone that has not fetched it, and every clone must give the same commands. */
function isInSubmodule(folder: string, way: string): boolean {
  return way !== "." && (exists(join(folder, way, ".git")) || isInSubmodule(folder, posix.dirname(way)));
}

function matchingPaths(folder: string, path: string, files: ProjectFiles): string[] {
  const way = posix.dirname(path);
  if (!PLAIN_PATH.test(path) || isInSubmodule(folder, way)) return [];
  const name = new RegExp(`^${posix.basename(path).split("*").map(RegExp.escape).join(".*")}$`);
  return files.matching(join(folder, way), name).map((found) => posix.join(way, found));
}

function textsFrom(source: string, includes: Includes, folder: string, files: ProjectFiles): string[] {
  const paths = new Set([source]);
  const texts: string[] = [];
  let room = MAX_LENGTH;
  for (const path of paths.values().take(MAX_FILES)) {
    const text = files.readIfUsable(join(folder, path), (whole) => whole) ?? "";
    room -= text.length;
    if (room < 0) break;
    texts.push(text);
    for (const written of includes(text, path).slice(0, MAX_FILES))
      for (const found of matchingPaths(folder, posix.normalize(written), files)) paths.add(found);
  }
  return texts;
}

/** The named commands of a manifest. Included files are read as one text, since they can add to each other's rules. */
export function withIncluded(
  { source = "", commands = [] }: Facts,
  folder: string,
  files: ProjectFiles,
): ProjectCommand[] {
  const isMakefile = MAKEFILE_NAMES.includes(source);
  if (!isMakefile && !JUSTFILE_NAME.test(source)) return commands;
  const texts = textsFrom(source, isMakefile ? makeIncludes : justImports, folder, files);
  return texts.length > 1 ? (isMakefile ? makeTargets : justRecipes)(texts.join("\n"), source) : commands;
}
