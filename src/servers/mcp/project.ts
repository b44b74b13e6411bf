// Which project a server works for. Some clients start their servers in the home folder, or in a folder of their own.

import { delimiter, dirname, isAbsolute, sep } from "node:path";
import type { Context } from "../../core/context.ts";
import { findWorkspace, isMarked } from "../../core/workspace.ts";
import { ASSISTANTS } from "../../services/assistants/store.ts";
import { Failure } from "../../system/failure.ts";
import { isFolder, isInside, realPath } from "../../system/files.ts";
import { pathOfUri } from "../file-uri.ts";

/** The home folder and those above it hold everything that a person has, whatever lies in them. */
export function couldBeProject(folder: string, ctx: Context): boolean {
  return dirname(folder) !== folder && !isInside(folder, realPath(ctx.home));
}

/** A folder that the client names is open in it, so it needs no `.git` or `.perseus` to count. */
function firstProject(folders: readonly string[], ctx: Context): string | undefined {
  const workspaces = folders
    .filter((folder) => isAbsolute(folder) && isFolder(folder))
    .map((folder) => findWorkspace(folder, ctx.home, ctx.stateDir))
    .filter((workspace) => couldBeProject(workspace, ctx));
  return workspaces.find((workspace) => isMarked(workspace, ctx.stateDir)) ?? workspaces[0];
}

/** The project that `--workspace` names, or that the server was started in. */
export function startingProject(ctx: Context): string | undefined {
  const { namedWorkspace, workspace, stateDir } = ctx;
  return namedWorkspace ?? (isMarked(workspace, stateDir) && couldBeProject(workspace, ctx) ? workspace : undefined);
}

export function projectOfRoots(roots: readonly { uri: string }[], ctx: Context): string | undefined {
  const folders = roots.flatMap(({ uri }) => pathOfUri(uri) ?? []);
  return firstProject(folders, ctx);
}

/** The project that the host's variables name, else the plain folder that the server was started in. */
export function lastResortProject(ctx: Context): string | undefined {
  const { CLAUDE_PROJECT_DIR = "", GEMINI_PROJECT_DIR = "", WORKSPACE_FOLDER_PATHS: cursorFolders = "" } = ctx.host.env;
  const listed = cursorFolders.split(new RegExp(`[,${delimiter}]`));
  const named = firstProject([CLAUDE_PROJECT_DIR, GEMINI_PROJECT_DIR, cursorFolders, ...listed], ctx);
  // A hidden folder of home is a client's own, such as the one that holds its plugins.
  const isClientsOwn = ctx.workspace.startsWith(`${realPath(ctx.home)}${sep}.`);
  return named ?? (couldBeProject(ctx.workspace, ctx) && !isClientsOwn ? ctx.workspace : undefined);
}

/** The refusal for a client that uses one server for all its projects, unless `--workspace` names the project. */
export function sharedServer(client: string | undefined, ctx: Context): Failure | undefined {
  const sharer = client && !ctx.namedWorkspace && ASSISTANTS.find(({ mcp }) => mcp.sharingClient === client);
  if (!sharer) return undefined;
  return new Failure(`${sharer.title} shares this server among its projects, and does not say which one it means`, {
    hint: `Run \`perseus install --user --target ${sharer.name}\`, whose plugin starts a server for each.`,
  });
}

export function noProject(ctx: Context): Failure {
  return new Failure(`the server was started in ${ctx.workspace}, which is no project, and was told of none`, {
    hint: "Start it with `--workspace FOLDER`: `perseus mcp config`, run in the project, prints such an entry for the client.",
  });
}
