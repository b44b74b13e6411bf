// A card that may change files runs in a worktree, so that the person's checkout and uncommitted work stay as they are.
import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { BranchWork, dropWorktree, listBranches } from "../../services/git/branch-work.ts";
import { History } from "../../services/git/history.ts";
import { isCommitId } from "../../services/git/repository.ts";
import { findRepository, type Repository, readHead, shortId } from "../../services/git/store.ts";
import { worktreeAt } from "../../services/git/worktrees.ts";
import { Workplace } from "../../services/workers/workplace.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { keryxFolder } from "../board/places.ts";
import type { ValidRecord } from "../board/record.ts";
import type { Result } from "../cards/runs.ts";
import type { Card } from "../cards/schemas.ts";
import { undoneCardId } from "../cards/undo-plan.ts";
import { FAILED_CHECKS_CLASS } from "../cards/vocabulary.ts";
import { OWN_SOURCE } from "./store.ts";

const BRANCH_PREFIX = "keryx/";

interface Site {
  repository: Repository;
  /** Where a new branch starts. */
  base: string;
  branch: string;
  /** The branch's commit, if an earlier run left one. */
  tip: string | undefined;
  worktree: string;
  log: string;
}

async function isMerged(tip: string, base: string, history: History): Promise<boolean> {
  const from = await history.mergeBase(tip, base);
  return from === tip || (from !== undefined && history.repeats(base, from, tip));
}

/** Failed checks are mended from the commit that failed them, whatever the person has checked out by now. */
async function baseFor(card: Card, repository: Repository, ctx: Context): Promise<string | undefined> {
  const id = String(card.source_refs.find(({ type }) => type === "commit")?.id);
  if (card.class !== FAILED_CHECKS_CLASS || !isCommitId(id)) return (await readHead(repository, ctx)).commit;
  const known = await new History(repository, ctx).mergeBase(id, id).catch(() => undefined);
  if (known) return known;
  throw new Failure(`this repository lacks the commit ${shortId(id)}`, {
    hint: "Run `git fetch`, and approve the card again.",
  });
}

/** Undefined outside a repository, and for the built-in collector's cards, which are about the checkout itself. */
export async function siteFor({ task, card }: ValidRecord, log: string, ctx: Context): Promise<Site | undefined> {
  const repository = card.source === OWN_SOURCE ? undefined : findRepository(ctx);
  const base = repository && (await baseFor(card, repository, ctx));
  if (!repository || !base) return undefined;
  const branches = await listBranches(repository, BRANCH_PREFIX, ctx);
  // Work that has not been merged exists only on its branch, so that is where it is undone.
  const undone = undoneCardId(card);
  const undoneTip = undone && branches.get(BRANCH_PREFIX + undone);
  const id = undoneTip && !(await isMerged(undoneTip, base, new History(repository, ctx))) ? undone : task.id;
  const branch = BRANCH_PREFIX + id;
  return { repository, base, branch, tip: branches.get(branch), worktree: join(keryxFolder(ctx), "runs", id), log };
}

/** Gives the commit at which the worker begins. What a killed run left is committed first. */
async function prepare(place: Workplace, { repository, base, tip, worktree }: Site, ctx: Context): Promise<string> {
  const left = worktreeAt(worktree, repository, ctx);
  // Git writes the index last, so without one the checkout was cut short and holds no work.
  if (left && exists(join(left.gitDir, "index"))) return (await place.commit("Unfinished work")).tip();
  await dropWorktree(repository, worktree, ctx);
  return (await place.create(tip ? undefined : base)).tip();
}

/** Removes the worktree, and the branch if it holds nothing. Says what is left, and where. */
async function clearAway(place: Workplace, site: Site, tip: string, ctx: Context): Promise<string | undefined> {
  const { repository, base, branch, worktree } = site;
  const isEmpty = await new History(repository, ctx).isAncestor(tip, base);
  if (!(await place.remove({ sparesIgnored: true }))) return `the branch ${branch}, checked out in ${worktree}`;
  if (!isEmpty) return `the branch ${branch} of ${repository.workTree}`;
  await new BranchWork(repository, undefined, ctx).deleteBranch(branch);
  return undefined;
}

/** Runs `work` in the card's worktree, then commits and checks what it changed. A later run goes on from there. */
export async function onBranch(
  site: Site,
  title: string,
  work: (folder: string) => Promise<Result>,
  ctx: Context,
): Promise<Result> {
  const place = new Workplace(site.repository, site, ctx);
  const began = await prepare(place, site, ctx);
  const commit = async (message: string): Promise<string> => (await place.commit(message, began)).tip();
  let result: Result;
  let tip: string;
  try {
    await place.furnish();
    result = await work(place.folder);
    tip = await commit(title);
    const checked = site.tip || tip !== began ? await place.check() : undefined;
    if (checked?.failure) throw new Failure(checked.failure + checked.lastWords, { hint: `See ${site.log}.` });
  } catch (error) {
    const left = await commit(`Unfinished: ${title}`)
      .then((last) => clearAway(place, site, last, ctx))
      .catch(() => `the worktree ${site.worktree}`);
    throw left ? new Failure(`${describeError(error)} Its work so far is on ${left}`) : error;
  }
  const left = await clearAway(place, site, tip, ctx);
  if (!left) return result;
  return {
    summary: `${result.summary}\nThe work is on the branch ${site.branch}.`.trim(),
    changed: [left, result.changed].filter(Boolean).join(": "),
  };
}
