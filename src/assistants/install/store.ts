import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { suppliedPath } from "../../core/gates.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { displayPath } from "../../core/workspace.ts";
import {
  ASSISTANTS,
  type Assistant,
  type Folders,
  HOOK_EVENTS,
  type HookEvent,
  type ServerFile,
  userPath,
} from "../../services/assistants/store.ts";
import { catchFailure, describeError, Failure } from "../../system/failure.ts";
import { exists, isInside, realPath } from "../../system/files.ts";
import { findProgram } from "../../system/processes.ts";
import { readConfig } from "../../text/config-edit.ts";
import type { JsonMap } from "../../text/key-path.ts";
import { hasPythonHooks, serverIn, wiredEvents } from "./entries.ts";

export type Scope = "project" | "user";

/** What one assistant's settings hold of Perseus, in one scope. */
export interface Installed {
  name: string;
  scope: Scope;
  hooks: HookEvent[];
  /** The events that it has and that are not wired, when others are. */
  missingHooks: HookEvent[];
  /** It has the hooks that the Python Perseus's `install` wrote. */
  pythonHooks: boolean;
  mcp: boolean;
  /** Why a settings file could not be read. */
  problems: string[];
}

/** In the home folder, a project's files would be the person's own settings. */
export function requireProject(ctx: Context, hint: string = "Go to a project."): void {
  ctx.requireWorkspace();
  if (ctx.workspace === realPath(ctx.home)) throw new Failure("the home folder is not a project", { hint });
}

export function pathsIn(folders: Folders, assistant: Assistant, scope: Scope, ctx: Context): string[] {
  return folders[scope].map((path) => (scope === "user" ? userPath(assistant, path, ctx) : join(ctx.workspace, path)));
}

/** The one of its names that exists, else the one to create. Undefined when this scope has no such file. */
export function settingsFile(files: Folders, assistant: Assistant, scope: Scope, ctx: Context): string | undefined {
  const paths = pathsIn(files, assistant, scope, ctx);
  return paths.find(exists) ?? paths[0];
}

export function serverFiles({ mcp }: Assistant): ServerFile[] {
  return [mcp, ...(mcp.others ?? [])];
}

export function shownPath(path: string, ctx: Context): string {
  const inProject = isInside(ctx.workspace, path) && !isInside(ctx.workspace, ctx.home);
  return !inProject && isInside(ctx.home, path) ? `~/${displayPath(path, ctx.home)}` : displayPath(path, ctx.workspace);
}

/** The assistants that the project, the home folder or the PATH shows signs of. */
export function assistantsInUse(scope: Scope, ctx: Context): Assistant[] {
  const scopes: Scope[] = scope === "user" ? ["user"] : ["project", "user"];
  return ASSISTANTS.filter(
    (assistant) =>
      scopes.some((where) => pathsIn(assistant.detect, assistant, where, ctx).some(exists)) ||
      assistant.detect.programs.some((program) => findProgram(program, ctx.host.env)),
  );
}

export function installedIn(assistant: Assistant, scope: Scope, ctx: Context): Installed {
  const { name, hooks, mcp } = assistant;
  const problems = new Set<string>();
  const read = (files: Folders): JsonMap => {
    const path = settingsFile(files, assistant, scope, ctx);
    if (!path) return {};
    const parse = (): JsonMap => readConfig(readTextIfPresent(suppliedPath(path, ctx)) ?? "", shownPath(path, ctx));
    return catchFailure(parse, (error) => void problems.add(describeError(error))) ?? {};
  };
  const offered = HOOK_EVENTS.filter((event) => hooks?.events[event]);
  const hasPlugin = hooks?.shape === "plugin" && pathsIn(hooks, assistant, scope, ctx).some(exists);
  const data = hooks && hooks.shape !== "plugin" ? read(hooks) : {};
  const wired = hasPlugin ? offered : hooks ? wiredEvents(data, hooks) : [];
  return {
    name,
    scope,
    hooks: wired,
    missingHooks: wired.length > 0 ? offered.filter((event) => !wired.includes(event)) : [],
    pythonHooks: hooks !== undefined && hasPythonHooks(data, hooks),
    mcp:
      (mcp.sharingClient && hasPlugin) || serverFiles(assistant).some((each) => serverIn(read(each), each) !== "none"),
    problems: [...problems],
  };
}
