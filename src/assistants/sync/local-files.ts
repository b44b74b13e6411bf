import { join } from "node:path";
import { committedInWorkspace } from "../../context/files/committed.ts";
import type { Context } from "../../core/context.ts";
import { realPath } from "../../system/files.ts";

/** Whether git keeps a path, given from the top of the workspace, out of commits. A link stands for its target. */
export type LocalTest = (file: string) => boolean;

export const NOTHING_LOCAL: LocalTest = () => false;

export async function localTest(ctx: Context): Promise<LocalTest> {
  const isCommitted = await committedInWorkspace(ctx);
  if (!isCommitted) return NOTHING_LOCAL;
  const known = new Map<string, boolean>();
  return (file) => known.getOrInsertComputed(file, () => !isCommitted(realPath(join(ctx.workspace, file))));
}
