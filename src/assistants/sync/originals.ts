import { join, posix } from "node:path";
import type { Context } from "../../core/context.ts";
import { pathInside } from "../../core/gates.ts";
import { findAssistant } from "../../services/assistants/store.ts";
import { exists, isFolder, listNames } from "../../system/files.ts";
import type { Adapter } from "./adapters.ts";
import type { Kind } from "./new-sources.ts";
import { filesUnder, isNeverCopied } from "./read-sources.ts";

/** A file in an assistant's own format. */
export interface Original {
  kind: Kind;
  /** From the top of the workspace, with forward slashes. */
  file: string;
  /** Subfolders become a part of it, since sources have none. */
  name: string;
}

export function originalsOf(kind: Kind, adapter: Adapter, ctx: Context): Original[] {
  const assistant = findAssistant(adapter.name);
  if (kind === "skills") {
    return (assistant?.skills.project ?? [])
      .flatMap((folder) =>
        (isFolder(join(ctx.workspace, folder)) ? listNames(pathInside(folder, ctx)) : [])
          .filter((name) => !isNeverCopied(name))
          .sort()
          .map((name) => `${folder}/${name}`),
      )
      .map((folder) => ({ kind, file: `${folder}/SKILL.md`, name: posix.basename(folder) }))
      .filter(({ file }) => exists(join(ctx.workspace, file)));
  }
  const rules = {
    project: [adapter.instructionsOutputDir ?? []].flat(),
    suffix: adapter.instructionsExtension ?? ".md",
  };
  const { project = [], suffix = "" } = (kind === "rules" ? rules : assistant?.[kind]) ?? {};
  return project.flatMap((folder) =>
    (isFolder(join(ctx.workspace, folder)) ? filesUnder(folder, ctx) : [])
      .filter((file) => file.toLowerCase().endsWith(suffix) && !/\/(?:readme\.md|\.[^/]*)$/i.test(file))
      .map((file) => ({ kind, file, name: file.slice(folder.length + 1, -suffix.length).replaceAll("/", "-") })),
  );
}
