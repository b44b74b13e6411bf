import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { confinedPath } from "../../core/gates.ts";
import { displayPath, expandPath } from "../../core/workspace.ts";
import { Failure } from "../../system/failure.ts";
import { isFolder, isInside, realPath } from "../../system/files.ts";

// Without regard to case, final dots or spaces, because macOS and Windows ignore those.
const IN_GIT_FOLDER = /(?:^|[\\/])\.git[. ]*(?:[\\/]|$)/i;
const OWN_SETTINGS = /(?:^|[\\/])\.perseus[\\/](?:config|pack)\.yaml[. ]*$/i;

/** The real path of an output that a pack may name. A repository writes its pack, so it must not reach any settings. */
export function checkedOutput(typed: string, ctx: Context): string {
  const real = confinedPath(typed, ctx.workspace, ctx);
  const refuse = (cause: string): never => {
    throw new Failure(`the output ${typed} ${cause}`, {
      hint: "Name a file that an assistant reads, such as AGENTS.md.",
    });
  };
  for (const path of [expandPath(typed, ctx.workspace, ctx.home), real]) {
    if (IN_GIT_FOLDER.test(displayPath(path, ctx.workspace))) refuse("is inside .git");
    if (OWN_SETTINGS.test(path)) refuse("holds Perseus's own settings");
  }
  if (real === realPath(join(ctx.workspace, ".perseus/config.yaml"))) refuse("holds Perseus's own settings");
  const stateDir = realPath(ctx.stateDir);
  if (isInside(stateDir, real) && !isInside(stateDir, ctx.workspace)) refuse("is inside Perseus's state folder");
  if (isFolder(real)) refuse("is a folder");
  return real;
}
