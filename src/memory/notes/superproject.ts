import { dirname, join, relative } from "node:path";
import type { Context } from "../../core/context.ts";
import { findRepository, readGitFile } from "../../services/git/repository.ts";

/** The top of the repository that has this one as a submodule. A clone that merely lies inside another has none. */
export function superprojectOf(ctx: Context): string | undefined {
  const inner = ctx.identity.repository?.workTree;
  const outer = inner && dirname(inner) !== inner ? findRepository(ctx, dirname(inner))?.workTree : undefined;
  if (!inner || !outer) return undefined;
  const way = relative(outer, inner).replaceAll("\\", "/");
  const listed = readGitFile(join(outer, ".gitmodules"))?.matchAll(/^\s*path\s*=\s*"?(.*?)\/?"?\s*$/gim);
  return listed?.some(([, path]) => path === way) ? outer : undefined;
}
