import type { Context } from "../../core/context.ts";
import { expandPath } from "../../core/workspace.ts";
import { guardedPath } from "../../services/owned-files/guard.ts";
import { Failure } from "../../system/failure.ts";
import { isFolder } from "../../system/files.ts";

/** The real path of an output that a pack may name. */
export function checkedOutput(typed: string, ctx: Context): string {
  const real = guardedPath(expandPath(typed, ctx.workspace, ctx.home), "pack", ctx);
  if (!isFolder(real)) return real;
  throw new Failure(`the output ${typed} is a folder`, {
    hint: "Name a file that an assistant reads, such as AGENTS.md.",
  });
}
