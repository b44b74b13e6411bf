import { join, posix } from "node:path";
import type { Context } from "../../../core/context.ts";
import { pathInside } from "../../../core/gates.ts";
import { readText } from "../../../core/text-files.ts";
import type { Settings } from "../../../services/assistants/settings-sources.ts";
import { exists, isFolder, listNames } from "../../../system/files.ts";
import { readConfig } from "../../../text/config-edit.ts";
import type { JsonMap } from "../../../text/key-path.ts";
import { type Adapter, BUILT_IN_ADAPTERS } from "../adapters.ts";
import type { Kind } from "../new-sources.ts";
import { filesUnder, isNeverCopied, MAX_SOURCE_BYTES } from "../read-sources.ts";

/** A file in an assistant's or another tool's own format. */
export interface Original {
  kind: Kind;
  /** From the top of the workspace, with forward slashes. */
  file: string;
  /** Subfolders become a part of it, since sources have none. */
  name: string;
  /** Its path from the folder of its kind, without the suffix. */
  way: string;
  /** Whose spelling it has. */
  adapter: Adapter;
  /** Changes its front matter before it is read in that spelling. */
  adjust?(fields: JsonMap, note: (message: string) => void): JsonMap;
}

export interface ServerList {
  file: string;
  adapter: Adapter;
  /** The path of the map of servers. */
  key: readonly string[];
}

/** A file of permissions, hooks or lines to ignore. It need not be there. */
export interface SettingsOriginal {
  kind: keyof Settings;
  file: string;
  /** Whose spelling it has. */
  adapter: Adapter;
  /** Makes a hook's handler work in its new place. Undefined when it cannot. */
  adjustHandler?(handler: JsonMap): JsonMap | undefined;
}

/** One set-up to import. */
export interface Layout {
  /** An `assistant` loads these very files. A `generator` writes assistants' files from them. */
  role: "assistant" | "generator" | "plugin";
  originals(kind: Kind): Original[];
  servers(): ServerList[];
  settings?: readonly SettingsOriginal[];
  /** Files and folders of which whatever is not imported gets named. */
  places: readonly string[];
  /** Keys of a settings file, beside its servers, that the originals account for. */
  readKeys?(file: string): string[];
  /** Mends references that held only in the old place. */
  respell?(text: string): string;
}

/** Runs a step, and records its failure, so that a broken file costs no other. */
export type Attempt = (step: () => void) => void;

export function ignoredOriginalNote(original: string, source: string): string {
  return `${original} is left out, since git ignores it and would commit ${source}. Ignore that too, or neither.`;
}

export function builtInAdapter(name: string): Adapter {
  return BUILT_IN_ADAPTERS.find((adapter) => adapter.name === name) as Adapter;
}

export function has(file: string, ctx: Context): boolean {
  return exists(join(ctx.workspace, file));
}

export function readOriginal(file: string, ctx: Context): string {
  return readText(pathInside(file, ctx), MAX_SOURCE_BYTES);
}

/** Empty when the file is not there. */
export function settingsIn(file: string, ctx: Context): JsonMap {
  return has(file, ctx) ? readConfig(readOriginal(file, ctx), file) : {};
}

export function namesIn(folder: string, ctx: Context): string[] {
  const names = isFolder(join(ctx.workspace, folder)) ? listNames(pathInside(folder, ctx)) : [];
  return names.filter((name) => !isNeverCopied(name)).sort();
}

/** The folder may be a skill itself. */
export function skillsIn(folder: string, adapter: Adapter, ctx: Context): Original[] {
  return [folder, ...namesIn(folder, ctx).map((name) => `${folder}/${name}`)]
    .filter((each) => isFolder(join(ctx.workspace, each)) && has(`${each}/SKILL.md`, ctx))
    .map((each) => ({ kind: "skills", file: `${each}/SKILL.md`, name: posix.basename(each), way: "", adapter }));
}

/** `place` is a folder, or one file. */
export function documentsIn(kind: Kind, place: string, suffix: string, adapter: Adapter, ctx: Context): Original[] {
  const isOneFile = !isFolder(join(ctx.workspace, place));
  const start = isOneFile ? place.lastIndexOf("/") + 1 : place.length + 1;
  return (isOneFile ? [place].filter((file) => has(file, ctx)) : filesUnder(place, ctx))
    .filter((file) => file.toLowerCase().endsWith(suffix) && !/\/(?:readme\.md|\.[^/]*)$/i.test(file))
    .map((file) => {
      const way = file.slice(start, -suffix.length).replace(/\.(?:agent|instructions|prompt)$/, "");
      return { kind, file, name: way.replaceAll("/", "-"), way, adapter };
    });
}

/** A command in a subfolder is typed as `git:fix`, and keeps that name. */
export function groupedCommand(original: Original, way: string = original.way): Original {
  if (!way.includes("/")) return original;
  const adjust = (fields: JsonMap): JsonMap => ({ ...fields, name: way.replaceAll("/", ":") });
  return { ...original, name: way.replaceAll("/", "-"), adjust };
}
