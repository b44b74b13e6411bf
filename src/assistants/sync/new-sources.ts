import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { PERSEUS_FOLDER } from "../../core/workspace.ts";
import type { Sources } from "../../services/assistants/sources.ts";
import { addFile } from "../../services/owned-files/edit.ts";
import { guardedPath } from "../../services/owned-files/guard.ts";
import { exists } from "../../system/files.ts";
import { scanSources } from "./read-sources.ts";

/** The path of a source from the folder of sources. */
export const SOURCE_PATHS = {
  agents: (name: string): string => `agents/${name}.agent.md`,
  skills: (name: string): string => `skills/${name}/SKILL.md`,
  rules: (name: string): string => `instructions/${name}.instructions.md`,
  commands: (name: string): string => `commands/${name}.md`,
};

export type Kind = keyof typeof SOURCE_PATHS;

export const KINDS = Object.keys(SOURCE_PATHS) as Kind[];

/** The names that are taken, since a second source of one name would stop every sync. */
export class SourceNames {
  readonly sources: Sources;
  private readonly holders = new Map<string, string>();
  private readonly files: Set<string>;
  private readonly workspace: string;

  constructor(ctx: Context) {
    this.workspace = ctx.workspace;
    this.sources = scanSources(ctx).sources;
    for (const kind of KINDS) {
      for (const { name, file } of this.sources[kind]) this.holders.set(SOURCE_PATHS[kind](name).toLowerCase(), file);
    }
    this.files = new Set(this.holders.values());
  }

  isSource(file: string): boolean {
    return this.files.has(file);
  }

  /** The file that has the name which `path` would give, even if that file is invalid. */
  holderOf(path: string): string | undefined {
    const places = [path, `${PERSEUS_FOLDER}/${path}`];
    return this.holders.get(path.toLowerCase()) ?? places.find((file) => exists(join(this.workspace, file)));
  }
}

/** False when the file exists. */
export function createInside(file: string, content: string | Uint8Array, ctx: Context, mode?: number): boolean {
  return addFile(guardedPath(join(ctx.workspace, file), "perseus", ctx), content, ctx, { mode });
}
