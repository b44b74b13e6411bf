import { basename, dirname, extname, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { CORE } from "../../core/core-settings.ts";
import { gateRemedy } from "../../core/gates.ts";
import { displayPath } from "../../core/workspace.ts";
import { Failure } from "../../system/failure.ts";
import { exists, isFolder, isInside, isLink, realPath } from "../../system/files.ts";
import { isForeignFile } from "./foreign.ts";

// The one answer to "may Perseus write there?". A clone chooses its links, its pack and its adapters.

/**
 * Who chose the path.
 * - `person`: typed on the command line. Only the workspace's links on the way are in doubt.
 * - `perseus`: a fixed place in the project, such as `.mcp.json`.
 * - `pack`: the workspace named it as an output.
 */
export type NamedBy = "person" | "perseus" | "pack";

// Without regard to case, final dots or spaces, because macOS and Windows ignore those.
const IN_GIT_FOLDER = /(?:^|[\\/])(?:\.git|git~1)[. ]*(?:[\\/]|$)/i;
const SETTINGS_NAME = /(?:^|[\\/])\.perseus[\\/](?:config|pack)\.yaml[. ]*$/i;
const SETTINGS = [".perseus/config.yaml", ".perseus/pack.yaml"];
const OUTSIDE = "outside the workspace";

/** For a path from the top of the workspace. It covers the repositories nested in it. */
export function isInGitFolder(path: string): boolean {
  return IN_GIT_FOLDER.test(path);
}

function holdsSettings(real: string, { workspace }: Context): boolean {
  return SETTINGS_NAME.test(real) || SETTINGS.some((name) => real === realPath(join(workspace, name)));
}

function startsInWorkspace(path: string, workspace: string): boolean {
  if (isInside(workspace, path)) return true;
  // The workspace itself may be reached by a link, as `/tmp` is on macOS.
  const parent = dirname(path);
  return parent !== path && (isInside(workspace, realPath(parent)) || startsInWorkspace(parent, workspace));
}

/** Completes "it is …", or is undefined for a place that may be written. */
function forbiddenPlace(path: string, real: string, namedBy: NamedBy, ctx: Context): string | undefined {
  const { workspace } = ctx;
  // `render.allow_outside_workspace` is about renders. It does not let install or sync follow a link out.
  if (!isInside(workspace, real) && (namedBy === "perseus" || !ctx.setting(CORE.allowOutside))) return OUTSIDE;
  if ([path, real].some((each) => isInGitFolder(displayPath(each, workspace)))) return "inside .git";
  const stateDir = realPath(ctx.stateDir);
  if (isInside(stateDir, real) && !isInside(stateDir, workspace)) return "inside Perseus's state folder";
  const meansSettings = namedBy === "perseus" && (real === path || SETTINGS_NAME.test(path));
  if (!meansSettings && (SETTINGS_NAME.test(path) || holdsSettings(real, ctx))) return "one of Perseus's own settings";
  return undefined;
}

/** A link under another name must not turn a write to one file into a write to an unrelated one, such as `.env`. */
function leadsToStranger(path: string, real: string, namedBy: NamedBy, ctx: Context): boolean {
  if (!isLink(path) || basename(path) === basename(real) || isFolder(real)) return false;
  const isSameKindOfSettings = namedBy === "perseus" && /^\.(?:jsonc?|toml|ya?ml)$/.test(extname(path));
  if (isSameKindOfSettings) return extname(path) !== extname(real);
  return isForeignFile(real, { keepsText: namedBy === "perseus" }, ctx);
}

/** Why an absolute path may not be written. Undefined when it may. */
export function writeRefusal(path: string, namedBy: NamedBy, ctx: Context): Failure | undefined {
  const real = realPath(path);
  if (namedBy === "person" && (real === path || !startsInWorkspace(path, ctx.workspace))) return undefined;
  const place = forbiddenPlace(path, real, namedBy, ctx);
  const shown = displayPath(path, ctx.workspace);
  if (place && real === path) {
    const hint = place === OUTSIDE && namedBy === "pack" ? gateRemedy(CORE.allowOutside, ctx) : "Name another file.";
    return new Failure(`${shown} is ${place}, which is not allowed`, { hint });
  }
  if (!place && !leadsToStranger(path, real, namedBy, ctx)) return undefined;
  const target = `${displayPath(real, ctx.workspace)} (${place ?? "a file that Perseus did not make"})`;
  return new Failure(`${shown} leads by a link to ${target}, which Perseus will not write through`, {
    hint:
      namedBy === "perseus"
        ? "Replace the link with a real file or folder."
        : "Remove the link, or name that file itself.",
  });
}

/** The path to write, with links resolved. */
export function guardedPath(path: string, namedBy: NamedBy, ctx: Context): string {
  const refusal = writeRefusal(path, namedBy, ctx);
  if (refusal) throw refusal;
  return realPath(path);
}

/** The nearest thing above a path that exists. */
export function nearestAbove(path: string): string {
  const parent = dirname(path);
  return exists(parent) || parent === path ? parent : nearestAbove(parent);
}

/** Lets a plan fail before its first write, when a file lies where a folder is needed. */
export function requireRoomFor(path: string): void {
  const above = nearestAbove(path);
  if (isFolder(above)) return;
  throw new Failure(`${above} is not a folder`, { hint: "Move it, or choose another path." });
}
