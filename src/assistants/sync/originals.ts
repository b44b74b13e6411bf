import { join, posix } from "node:path";
import type { Context } from "../../core/context.ts";
import { pathInside } from "../../core/gates.ts";
import { findAssistant } from "../../services/assistants/store.ts";
import { Failure } from "../../system/failure.ts";
import { exists, isFolder, listNames } from "../../system/files.ts";
import type { Adapter } from "./adapters.ts";
import type { Kind } from "./new-sources.ts";
import { isNeverCopied } from "./read-sources.ts";

const MAX_FILES = 2000;
const MAX_DEPTH = 12;

/** A file in an assistant's own format. */
export interface Original {
  kind: Kind;
  /** From the top of the workspace, with forward slashes. */
  file: string;
  /** Subfolders become a part of it, since sources have none. */
  name: string;
}

/** Sorted paths from the top of the workspace. A link that leaves the project is given as a file, and fails when read. */
export function filesUnder(top: string, ctx: Context, maxDepth: number = MAX_DEPTH): string[] {
  const files: string[] = [];
  const visited = new Set<string>();
  const visit = (file: string, depth: number): void => {
    const path = join(ctx.workspace, file);
    if (depth > maxDepth || !isFolder(path)) files.push(file);
    else {
      const real = pathInside(file, ctx);
      if (visited.has(real)) return;
      visited.add(real);
      const names = listNames(path).filter((name) => !isNeverCopied(name));
      for (const name of names.sort()) visit(`${file}/${name}`, depth + 1);
    }
    if (files.length > MAX_FILES) {
      throw new Failure(`it holds over ${MAX_FILES} files`, { place: { file: top }, hint: "Move some out." });
    }
  };
  if (isFolder(join(ctx.workspace, top))) visit(top, 0);
  return files;
}

export function originalsOf(kind: Kind, adapter: Adapter, ctx: Context): Original[] {
  const assistant = findAssistant(adapter.name);
  if (kind === "skills") {
    return (assistant?.skills.project ?? [])
      .flatMap((folder) => filesUnder(folder, ctx, 0))
      .map((folder) => ({ kind, file: `${folder}/SKILL.md`, name: posix.basename(folder) }))
      .filter(({ file }) => exists(join(ctx.workspace, file)));
  }
  const rules = {
    project: [adapter.instructionsOutputDir ?? []].flat(),
    suffix: adapter.instructionsExtension ?? ".md",
  };
  const { project = [], suffix = "" } = (kind === "rules" ? rules : assistant?.[kind]) ?? {};
  return project.flatMap((folder) =>
    filesUnder(folder, ctx)
      .filter((file) => file.toLowerCase().endsWith(suffix) && !/\/(?:readme\.md|\.[^/]*)$/i.test(file))
      .map((file) => ({ kind, file, name: file.slice(folder.length + 1, -suffix.length).replaceAll("/", "-") })),
  );
}
