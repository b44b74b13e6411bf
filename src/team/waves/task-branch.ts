// A task's branch and worktree. Each stage is recorded before the next, so a killed run can be resumed.
import type { Context } from "../../core/context.ts";
import { displayPath } from "../../core/workspace.ts";
import { BranchWork, dropWorktree } from "../../services/git/branch-work.ts";
import type { FileChange } from "../../services/git/history.ts";
import { Workplace } from "../../services/workers/workplace.ts";
import { Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import type { Task } from "../tasks/store.ts";
import { COPIED_WORK_SUBJECT, type CompletedWork, type Needs } from "./completed-work.ts";
import { listed } from "./report.ts";
import { type Places, PROGRESS, type Progress, placesOf, type RunPlaces, subjectOf } from "./store.ts";

const YOUR_BRANCH = "your branch";

/** A task's result so far. Its own `changes` are those between `from` and `commit`. */
export interface Delivery {
  commit: string;
  from: string;
  changes: FileChange[];
}

export class TaskBranch {
  readonly places: Places;
  readonly workplace: Workplace;
  progress: Progress | undefined;

  /** It throws for a branch of that name with no record, which is the person's own. Nothing may be recorded for it. */
  constructor(
    private readonly task: Task,
    private readonly completed: CompletedWork,
    private readonly needs: Needs,
    private readonly site: RunPlaces,
    private readonly ctx: Context,
  ) {
    this.places = placesOf(task, site);
    this.progress = PROGRESS.read(this.places.record);
    this.workplace = new Workplace(site.repository, { ...this.places, env: { PERSEUS_TASK_ID: task.id } }, ctx);
    const { branch } = this.places;
    if (!this.progress && completed.branches.has(branch))
      throw new Failure(`the branch ${branch} exists, and \`agora run\` did not make it`, { hint: "Rename it." });
  }

  /** `worker`, `began` and `settled` last only as long as their stage. */
  record(stage: Progress["stage"], more: Partial<Progress> = {}): void {
    const { round = 0, start, objection, summary } = this.progress ?? {};
    this.progress = { stage, round, start, objection, summary, ...more };
    PROGRESS.write(this.places.record, this.progress, { private: false });
  }

  /** Ends this attempt at the task. A worktree that was still being made stays marked as incomplete. */
  end(more: Partial<Progress> = {}): void {
    const { stage, round = 0 } = this.progress ?? {};
    this.record(stage === "preparing" ? "preparing" : "ended", { ...more, round: round + 1 });
  }

  /** Commits what a worker left, and gives the commit. */
  async save(prefix: string): Promise<string> {
    const { settled, began } = this.progress ?? {};
    // What a killed set-up or check left is no part of the work.
    if (settled && settled === (await (await this.workplace.open()).tip())) await this.workplace.restore(settled);
    return (await this.workplace.commit(prefix + subjectOf(this.task, this.ctx), began)).tip();
  }

  /** The person's branch, as one that also descends from the squashed work on which `tips` were built. */
  private async base(tips: readonly string[]): Promise<string> {
    const { base, repository } = this.site;
    const copied = await this.completed.heldBy(this.needs.copied, tips);
    if (copied.length === 0) return base;
    const work = new BranchWork(repository, undefined, this.ctx);
    return work.commitLike(base, [base, ...copied], COPIED_WORK_SUBJECT);
  }

  private async merge(work: BranchWork, inputs: readonly { name: string; commit: string }[]): Promise<void> {
    const { worktree, branch } = this.places;
    const merged: string[] = [];
    for (const { name, commit } of inputs) {
      const files = await work.merge(commit, `Merge ${name} into ${branch}`);
      if (files.length > 0) {
        // The person will now work in it, so it is more than a checkout.
        this.record("working");
        throw new Failure(`merge conflict in ${listed(files)} between ${name} and ${listed(merged) || branch}`, {
          hint: `Run \`git merge ${this.completed.branches.has(name) ? name : commit}\` in ${worktree}, resolve it and commit.`,
        });
      }
      merged.push(name);
    }
  }

  /** Gives the task a worktree with the person's branch, its dependencies' work and the set-up in it. */
  async prepare(): Promise<void> {
    const { places, workplace, completed, progress } = this;
    const earlier = completed.branches.get(places.branch);
    const all = this.needs.unlanded.map(({ commit }) => commit);
    const tips = new Set(await completed.history.independent([...new Set(all)]));
    const base = await this.base([...tips, ...(earlier ? [earlier] : [])]);
    let work: BranchWork;
    if (progress && progress.stage !== "preparing" && exists(places.worktree)) {
      await this.save("Unfinished ");
      work = await workplace.open();
    } else {
      if (!progress && exists(places.worktree))
        throw new Failure(`${places.worktree} is in the way`, { hint: "Move it." });
      if (progress) await dropWorktree(this.site.repository, places.worktree, this.ctx);
      this.record("preparing");
      work = await workplace.create(earlier ? undefined : base);
    }
    const inputs = this.needs.unlanded.filter(({ commit }) => tips.delete(commit));
    await this.merge(work, earlier ? [{ name: YOUR_BRANCH, commit: base }, ...inputs] : inputs);
    const settled = await work.tip();
    const hasOwnWork = earlier !== undefined && (await this.ownFiles(settled)).size > 0;
    this.record(this.progress?.stage === "preparing" ? "preparing" : "working", {
      settled,
      start: hasOwnWork ? this.progress?.start : settled,
    });
    await workplace.furnish();
  }

  private ownFiles(tip: string): Promise<Set<string>> {
    const { start } = this.progress ?? {};
    const { unlanded, copied } = this.needs;
    const others = [this.site.base, ...(start ? [start] : []), ...copied, ...unlanded.map(({ commit }) => commit)];
    return this.completed.history.touchedFiles([tip], others);
  }

  /** What the task's own commits changed, over all attempts, and the commit to compare with. */
  private async ownChanges(tip: string): Promise<Omit<Delivery, "commit">> {
    const { history } = this.completed;
    const from = this.progress?.start ?? (await history.mergeBase(tip, this.site.base)) ?? this.site.base;
    const [changes, own] = await Promise.all([history.changes(from, tip), this.ownFiles(tip)]);
    return { from, changes: changes.filter(({ path }) => own.has(path)) };
  }

  /** Commits a successful worker's result. An edit of the task's own file is taken back, as the run writes that file. */
  async deliver(): Promise<Delivery> {
    const commit = await this.save("");
    const { from, changes } = await this.ownChanges(commit);
    const file = displayPath(this.task.path, this.site.repository.workTree);
    const others = changes.filter(({ path }) => path !== file);
    if (others.length === changes.length) return { commit, from, changes };
    await (await this.workplace.open()).restore([file], from);
    return { commit: await this.save(""), from, changes: others };
  }

  /** Takes away a worktree and a branch that hold nothing of their own. */
  async dropIfEmpty(tip: string): Promise<void> {
    const isBorrowed = tip === this.site.base || this.needs.unlanded.some(({ commit }) => commit === tip);
    if (!isBorrowed || !(await this.workplace.remove({ sparesIgnored: true }))) return;
    await new BranchWork(this.site.repository, undefined, this.ctx).deleteBranch(this.places.branch);
  }
}
