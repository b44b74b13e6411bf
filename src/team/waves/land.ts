// Brings completed work to the person's branch. Their branch moves once, and only to a commit that passed the check.
import { dirname } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { BranchWork, dropWorktree, listBranches } from "../../services/git/branch-work.ts";
import { unfinishedOperations } from "../../services/git/repository.ts";
import { readHead, shortId } from "../../services/git/store.ts";
import { refuseNestedWork } from "../../services/workers/store.ts";
import { Workplace } from "../../services/workers/workplace.ts";
import { Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { removeEmptyFolder, removeFile } from "../../system/writes.ts";
import { oneLine, plural } from "../../text/markdown.ts";
import { findTask, readAllTasks, type Task } from "../tasks/store.ts";
import { landedOf, needsApproval, runResultOf } from "../tasks/task-keys.ts";
import { noteInTask } from "../tasks/write.ts";
import { COPIED_WORK_SUBJECT, CompletedWork, missingReason, type Needs, type Unlanded } from "./completed-work.ts";
import type { landCommand } from "./feature.ts";
import { offerCommands } from "./offer.ts";
import { listed, section, UNCHECKED } from "./report.ts";
import { BRANCH_PREFIX, findSite, lockRun, placesOf, type RunPlaces, scratchOf, subjectOf } from "./store.ts";

const UNCHANGED = "Your branch is as it was.";

interface Merged {
  tip: string;
  /** The commit at which each task's work is in. */
  commits: Map<Task, string>;
  check: string;
}

interface Landed {
  id: string;
  commit: string;
  /** It was on the branch before. */
  earlier: boolean;
  /** The worktree or branch that holds more than was landed. */
  kept?: string;
}

function conflict({ task, name, commit }: Unlanded, files: readonly string[], earlier: readonly Task[]): Failure {
  const first = earlier.length > 0 ? `\`perseus agora land ${earlier.map(({ id }) => id).join(" ")}\`, then ` : "";
  return new Failure(`${task.id} conflicts in ${listed(files)}`, {
    hint: `${UNCHANGED} Run ${first}\`git merge ${name === task.id ? commit : name}\`, resolve it, commit, and land again.`,
  });
}

class Landing {
  constructor(
    private readonly completed: CompletedWork,
    private readonly site: RunPlaces,
    private readonly ctx: Context,
  ) {}

  /** It names each commit, by which a clone, or the landing after a killed one, knows the work. */
  private squashMessage(parts: readonly Unlanded[]): string {
    const paragraphs = parts.flatMap(({ task, commit }) => [
      subjectOf(task, this.ctx),
      runResultOf(task).summary,
      `Squashed from ${commit}.`,
    ]);
    return this.ctx.redact(paragraphs.filter(Boolean).join("\n\n"));
  }

  private async mergeAll(work: BranchWork, needs: Needs, isSquash: boolean): Promise<Omit<Merged, "check">> {
    const { completed, ctx } = this;
    const commits = new Map<Task, string>();
    let tip = this.site.base;
    const tips = needs.unlanded.map(({ commit }) => commit);
    for (const copied of await completed.heldBy(needs.copied, tips))
      await work.merge(copied, COPIED_WORK_SUBJECT, "ours");
    const putOff = new Set<Unlanded>();
    for (const [place, next] of needs.unlanded.entries()) {
      const files = await work.merge(next.commit, `Merge ${subjectOf(next.task, ctx)}`);
      if (files.length > 0) {
        // A later task that builds on both sides may hold the resolution.
        const [held] = await completed.heldBy([next.commit], tips.slice(place + 1));
        if (!held) throw conflict(next, files, [...commits.keys()]);
        putOff.add(next);
        continue;
      }
      const parts = [next];
      for (const other of putOff)
        if ((await completed.history.isAncestor(other.commit, next.commit)) && putOff.delete(other)) parts.push(other);
      const merged = await work.tip();
      if (!isSquash) tip = merged;
      else if ((await completed.history.changes(tip, merged)).length > 0)
        tip = await work.commitLike(merged, [tip], this.squashMessage(parts));
      for (const { task } of parts.toReversed()) commits.set(task, tip);
    }
    if (isSquash) await work.checkOut(tip);
    return { tip, commits };
  }

  /** Merges and checks in a scratch worktree. */
  async rehearse(needs: Needs, isSquash: boolean): Promise<Merged> {
    const { site, ctx } = this;
    const scratch = scratchOf(site);
    const workplace = new Workplace(site.repository, scratch, ctx);
    try {
      const merged = await this.mergeAll(await workplace.create(site.base), needs, isSquash);
      if (!workplace.hasCheck) return { ...merged, check: UNCHECKED };
      ctx.host.stderr(`Checking ${plural(merged.commits.size, "task")} together: ${scratch.log}\n`);
      await workplace.furnish();
      const { failure, lastWords } = (await workplace.check()) ?? {};
      if (!failure) return { ...merged, check: "passed" };
      throw new Failure(`with ${listed(needs.unlanded.map(({ task }) => task.id))} merged, ${failure}${lastWords}`, {
        hint: `${UNCHANGED} See ${scratch.log}. Add a task that depends on them and mends it, or land fewer by their ids.`,
      });
    } finally {
      await dropWorktree(site.repository, scratch.worktree, ctx);
    }
  }

  async moveBranch(tip: string, branch: string | undefined): Promise<void> {
    const { repository, base } = this.site;
    const now = await readHead(repository, this.ctx);
    if (now.branch !== branch || now.commit !== base)
      throw new Failure("your branch changed while the work was checked", { hint: "Nothing was landed. Land again." });
    const paths = (await this.completed.history.changes(base, tip)).map(({ path }) => path);
    await new BranchWork(repository, undefined, this.ctx).fastForward(tip, paths);
  }

  /** Removes a landed task's worktree, branch and log. Gives what had to be kept. */
  async clearAway(task: Task, branches: ReadonlyMap<string, string>): Promise<string | undefined> {
    const { site, ctx } = this;
    const places = placesOf(task, site);
    const tip = this.completed.tipOf(task);
    if (!exists(places.record)) return undefined;
    if (branches.get(places.branch) !== tip) return places.branch;
    const remove = (): Promise<boolean> => new Workplace(site.repository, places, ctx).remove({ sparesIgnored: false });
    if (exists(places.worktree) && !(await remove().catch(() => false))) return places.worktree;
    if (site.worktrees.has(places.name)) await dropWorktree(site.repository, places.worktree, ctx);
    if (tip && !(await new BranchWork(site.repository, undefined, ctx).deleteBranch(places.branch)))
      return places.branch;
    for (const log of [places.log, places.releasedLog]) if (removeFile(log)) removeEmptyFolder(dirname(log));
    // A gate's count of rounds keeps its old approval from serving again.
    if (!needsApproval(task)) removeFile(places.record);
    return undefined;
  }
}

function chosenTask(board: readonly Task[], typed: string): Task {
  const task = findTask(board, typed);
  if (task.status === "completed" && !task.worktree) return task;
  const state = task.worktree ? `${task.status} in ${task.worktree}` : task.status;
  throw new Failure(`${task.id} is ${state}`, { hint: "Only a task that was completed here can be landed." });
}

function landReport(tasks: Landed[], merged: Merged | undefined, branch: string | undefined): Report {
  const lines = (isEarlier: boolean): string[] =>
    tasks
      .filter(({ earlier }) => earlier === isEarlier)
      .map(({ id, commit, kept }) =>
        oneLine(`${id}: ${shortId(commit)}${kept ? `; ${kept} is kept, as it holds more` : ""}`),
      );
  const checked = merged?.check === UNCHECKED ? UNCHECKED : "and the check passed";
  return {
    data: { tasks, commit: merged?.tip ?? null, check: merged?.check ?? null },
    text: () =>
      tasks.length === 0
        ? "Nothing to land."
        : [
            ...section(`Landed on ${branch ?? "HEAD"}, ${checked}`, lines(false)),
            ...section("Already on your branch", lines(true)),
            "Their task files now say so: commit those.",
          ].join("\n"),
  };
}

async function landAt(site: RunPlaces, args: ArgsOf<typeof landCommand>, ctx: Context): Promise<Report> {
  const { repository } = site;
  const board = readAllTasks(ctx);
  const completed = await CompletedWork.read(board, site, ctx);
  const here = board.filter(({ status, worktree }) => status === "completed" && !worktree);
  const named = args.id.map((typed) => chosenTask(board, typed));
  // Unasked, only a task with a branch is landed: deleting the branch is how a person turns its work down.
  const needs = await completed.needs(named.length > 0 ? named : here.filter((task) => completed.tipOf(task)));
  const missing = needs.missing.find((task) => named.includes(task));
  if (missing) throw new Failure(missingReason(missing));
  const landing = new Landing(completed, site, ctx);
  const { branch } = await readHead(repository, ctx);
  let merged: Merged | undefined;
  if (needs.unlanded.length > 0) {
    offerCommands(ctx);
    merged = await landing.rehearse(needs, args.squash);
    await landing.moveBranch(merged.tip, branch);
    removeFile(scratchOf(site).log);
  }
  const branches = await listBranches(repository, BRANCH_PREFIX, ctx);
  const tasks: Landed[] = [];
  for (const task of new Set([...(merged?.commits.keys() ?? []), ...here])) {
    const fresh = merged?.commits.get(task);
    if (!fresh) {
      const isOpenQuestion = completed.tipOf(task) || (runResultOf(task).commit && !landedOf(task));
      if (!isOpenQuestion || !["merged", "copied"].includes(await completed.standing(task))) continue;
    }
    const commit = fresh ?? site.base;
    const own = runResultOf(task).commit || !runResultOf(task).diff ? completed.commitOf(task) : undefined;
    if (fresh || !landedOf(task)) noteInTask(task, { landed: commit, run_commit: own }, ctx);
    tasks.push({ id: task.id, commit, earlier: !fresh, kept: await landing.clearAway(task, branches) });
  }
  removeEmptyFolder(site.folder);
  return landReport(tasks, merged, branch);
}

export async function land(args: ArgsOf<typeof landCommand>, ctx: Context): Promise<Report> {
  ctx.requireWorkspace();
  refuseNestedWork(ctx);
  const site = await findSite(ctx);
  const [operation] = unfinishedOperations(site.repository);
  if (operation) throw new Failure(`a ${operation.name} is unfinished here`, { hint: "Finish or abort it first." });
  const release = await lockRun(site, ctx);
  try {
    return await landAt(site, args, ctx);
  } finally {
    release();
  }
}
