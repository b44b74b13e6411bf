import { join, relative } from "node:path";
import type { Context } from "../../core/context.ts";
import { findRepository, readHead, readStatus } from "../../services/git/store.ts";
import { siblingWorktrees } from "../../services/git/worktrees.ts";
import { describeError } from "../../system/failure.ts";

const MIN_GAP_MS = 2000;
/** The wait after asking git, as a multiple of what asking took: git gets 0.5% of a core at most. */
const REST_FACTOR = 200;
const MAX_GAP_MS = 300_000;

/** Which work trees a render showed the changes of. Only git can tell when those change. */
export interface GitUse {
  own: boolean;
  siblings: boolean;
}

export interface GitState {
  digest: string;
  /** On the clock of `performance.now()`. */
  askAgainAt: number;
}

async function describe({ own, siblings }: GitUse, outputs: readonly string[], ctx: Context): Promise<unknown> {
  const repository = findRepository(ctx);
  if (!repository) return null;
  const states: unknown[] = [];
  for (const tree of [...(own ? [repository] : []), ...(siblings ? siblingWorktrees(repository, ctx) : [])]) {
    const itsOutputs = outputs.map((path) => join(tree.workTree, relative(repository.workTree, path)));
    states.push(await readHead(tree, ctx), await readStatus(tree, itsOutputs, ctx).catch(describeError));
  }
  return states;
}

export async function askGit(use: GitUse, outputs: readonly string[], ctx: Context): Promise<GitState> {
  const startedAt = performance.now();
  const state = await describe(use, outputs, ctx).catch(describeError);
  const now = performance.now();
  const gap = Math.min(Math.max(MIN_GAP_MS, (now - startedAt) * REST_FACTOR), MAX_GAP_MS);
  return { digest: String(Bun.hash(JSON.stringify(state))), askAgainAt: now + gap };
}
