import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { Call } from "../../core/definitions.ts";
import { configuredHermesHome } from "../../core/hermes-home.ts";
import { ASSISTANTS, type FileFolders, userPath } from "../../services/assistants/store.ts";
import { isInside } from "../../system/files.ts";
import { enabledPlugins } from "./plugins.ts";
import { SKILLS } from "./settings.ts";

export type FileKind = "skill" | "agent" | "command";
export type Scope = "project" | "user";

/** A folder that holds one kind of entry. */
export interface Root {
  kind: FileKind;
  scope: Scope;
  folder: string;
  suffix: string;
  prefix: string;
  /** The names of the assistants that read it. */
  assistants: string[];
  /** The plugin that brought it. Its entries are called as `PLUGIN:NAME`. */
  plugin?: string;
}

const SKILL_SUFFIX = "/SKILL.md";
const CANONICAL_FOLDERS = ["skills", ".perseus/skills"];
const FOLDER_KEYS = { skill: "skills", agent: "agents", command: "commands" } as const;

/** Where approved candidates go. */
export function skillFolder(ctx: Context): string {
  return ctx.setting(SKILLS.folder) ?? join(configuredHermesHome(ctx), "skills");
}

/** In order of precedence, whether or not they exist. */
export function rootsOf(kind: FileKind, ctx: Context): Root[] {
  const roots = new Map<string, Root>();
  const add = (scope: Scope, folder: string, layout: Partial<FileFolders> = {}, assistant?: string): void => {
    const { suffix = SKILL_SUFFIX, prefix = "/" } = layout;
    const root = roots.getOrInsert(folder, { kind, scope, folder, suffix, prefix, assistants: [] });
    // Run from the home folder, the project's folders are the user's own.
    if (scope === "user") root.scope = scope;
    if (assistant) root.assistants.push(assistant);
  };
  if (kind === "skill") {
    for (const folder of CANONICAL_FOLDERS) add("project", join(ctx.workspace, folder));
    const named = ctx.setting(SKILLS.folder);
    if (named) add(ctx.workspace !== ctx.home && isInside(ctx.workspace, named) ? "project" : "user", named);
  }
  for (const assistant of ASSISTANTS) {
    const layout = assistant[FOLDER_KEYS[kind]];
    for (const folder of layout?.project ?? []) add("project", join(ctx.workspace, folder), layout, assistant.name);
    for (const folder of layout?.user ?? []) add("user", userPath(assistant, folder, ctx), layout, assistant.name);
  }
  const all = [...roots.values()];
  return [...all.filter(({ scope }) => scope === "project"), ...all.filter(({ scope }) => scope === "user")];
}

/** They come after every other root. */
export function pluginRoots(kind: FileKind, ctx: Context, dependOn?: Call["dependOn"]): Root[] {
  const key = FOLDER_KEYS[kind];
  return ASSISTANTS.flatMap((assistant) =>
    enabledPlugins(assistant, ctx, dependOn).map(({ name, folder }): Root => {
      const { suffix = SKILL_SUFFIX, prefix = "/" }: Partial<FileFolders> = assistant[key] ?? {};
      return {
        kind,
        scope: "user",
        folder: join(folder, key),
        suffix,
        prefix,
        assistants: [assistant.name],
        plugin: name,
      };
    }),
  );
}
