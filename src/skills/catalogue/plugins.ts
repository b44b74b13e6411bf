// The plugins that an assistant has installed, and that its settings turn on in this workspace.
import { isAbsolute, join } from "node:path";
import type { Context } from "../../core/context.ts";
import type { Call } from "../../core/definitions.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { type Assistant, userPath } from "../../services/assistants/store.ts";
import { type Table, tableAt } from "../../services/project/facts.ts";

export interface Plugin {
  /** Without its marketplace. */
  name: string;
  folder: string;
}

function tableIn(path: string, key: string, dependOn?: Call["dependOn"]): Table {
  dependOn?.("file", path);
  try {
    return tableAt(JSON.parse(readTextIfPresent(path) ?? "{}"), key);
  } catch {
    // A file that its assistant cannot read gives that assistant no plugins either.
    return {};
  }
}

/** A plugin may be installed several times, in versions that differ: for single projects, and for the user. */
function folderOf(listed: unknown, ctx: Context): string | undefined {
  const installs = [listed].flat().map((install) => tableAt(install));
  const { installPath } =
    installs.find(({ projectPath }) => projectPath === ctx.workspace) ??
    installs.find(({ projectPath }) => projectPath === undefined) ??
    tableAt(installs[0]);
  return typeof installPath === "string" && isAbsolute(installPath) ? installPath : undefined;
}

/** A project's settings only choose among the plugins: the folders come from the user's own file. */
export function enabledPlugins(assistant: Assistant, ctx: Context, dependOn?: Call["dependOn"]): Plugin[] {
  if (!assistant.plugins) return [];
  const { installed, settings } = assistant.plugins;
  const installs = Object.entries(tableIn(userPath(assistant, installed, ctx), "plugins", dependOn));
  if (installs.length === 0) return [];
  const files = [
    ...settings.user.map((file) => userPath(assistant, file, ctx)),
    ...settings.project.map((file) => join(ctx.workspace, file)),
  ];
  const enabled: Table = Object.assign({}, ...files.map((file) => tableIn(file, "enabledPlugins", dependOn)));
  return installs.flatMap(([id, listed]) => {
    const folder = enabled[id] === true && folderOf(listed, ctx);
    return folder ? [{ name: id.replace(/@[^@]*$/, ""), folder }] : [];
  });
}
