// Takes one task from its claim to a commit. Each stage is recorded before the next, so a killed run can be resumed.
import { join, relative } from "node:path";
import type { Context } from "../../core/context.ts";
import { addWorktree, BranchWork, dropWorktree, listBranches } from "../../services/git/branch-work.ts";
import { unfinishedOperations } from "../../services/git/repository.ts";
import { worktreeAt } from "../../services/git/worktrees.ts";
import { WORKER } from "../../services/workers/settings.ts";
import { runWorker } from "../../services/workers/store.ts";
import { Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { isRunning, makeFolder } from "../../system/writes.ts";
import { capLines, oneLine } from "../../text/markdown.ts";
import type { Task } from "../tasks/store.ts";
import { type Places, PROGRESS, type Progress, placesOf, type RunPlaces } from "./store.ts";
import { agentOf } from "./task-keys.ts";

const MAX_NAMED = 10;
const MAX_SUBJECT_LENGTH = 100;
const ORPHAN_POLL_MS = 200;

function listed(names: readonly string[]): string {
  return oneLine(capLines(names, MAX_NAMED, "").join(", "));
}

export class Job {
  readonly places: Places;
  private progress: Progress | undefined;

  constructor(
    private readonly task: Task,
    private readonly site: RunPlaces,
    private readonly ctx: Context,
  ) {
    this.places = placesOf(task, site);
    this.progress = PROGRESS.read(this.places.record);
  }

  get round(): number {
    return this.progress?.round ?? 0;
  }

  /** The worker succeeded, and the run was killed before it could say so on the board. */
  get isFinished(): boolean {
    return this.progress?.stage === "finished" && this.task.status === "in_progress";
  }

  /** The process id of a killed run's worker that is still at it. */
  get orphan(): number | undefined {
    const pid = this.progress?.worker?.pid;
    return pid && isRunning(pid) ? pid : undefined;
  }

  private record(stage: Progress["stage"], more: Partial<Progress> = {}): void {
    this.progress = { stage, round: this.round, ...more };
    PROGRESS.write(this.places.record, this.progress, { private: false });
  }

  /** Ends this attempt at the task. A worktree that was still being checked out stays marked as incomplete. */
  end(): void {
    this.record(this.progress?.stage === "preparing" ? "preparing" : "ended", { round: this.round + 1 });
  }

  /** A branch of that name with no record is the user's. Nothing may be recorded for such a task. */
  async requireOwnBranch(): Promise<void> {
    const { branch } = this.places;
    if (this.progress || !(await listBranches(this.site.repository, branch, this.ctx)).has(branch)) return;
    throw new Failure(`the branch ${branch} exists, and \`agora run\` did not make it`, { hint: "Rename it." });
  }

  /** Waits for a killed run's worker to end. It is never signalled, since its process id may be another program's by now. */
  async waitForOrphan(): Promise<void> {
    for (; this.orphan; await Bun.sleep(ORPHAN_POLL_MS)) {
      if (Date.now() < (this.progress?.worker?.until ?? 0)) continue;
      throw new Failure(`process ${this.orphan} may be the worker of a killed run, and is past its time limit`, {
        hint: "End it if it is.",
      });
    }
  }

  private open(): BranchWork {
    const { worktree, branch } = this.places;
    const tree = worktreeAt(worktree, this.site.repository, this.ctx);
    if (!tree || tree.gitDir === tree.commonDir || tree.gitDir === this.site.repository.gitDir)
      throw new Failure(`${worktree} is no longer a worktree of its own`, {
        hint: "Save what it holds, and remove it.",
      });
    const [operation] = unfinishedOperations(tree);
    if (operation)
      throw new Failure(`a ${operation.name} is unfinished in ${worktree}`, { hint: "Finish or abort it there." });
    return new BranchWork(tree, branch, this.ctx);
  }

  private async commit(prefix: string): Promise<BranchWork> {
    const work = this.open();
    work.clearLocks();
    await work.commitAll(oneLine(this.ctx.redact(`${prefix}${this.task.id}: ${this.task.title}`), MAX_SUBJECT_LENGTH));
    return work;
  }

  private async makeWorktree(): Promise<BranchWork> {
    const { worktree, branch } = this.places;
    const { repository, base, folder } = this.site;
    if (this.progress && this.progress.stage !== "preparing" && exists(worktree)) return this.commit("Unfinished ");
    if (!this.progress && exists(worktree)) throw new Failure(`${worktree} is in the way`, { hint: "Move it." });
    if (this.progress) await dropWorktree(repository, worktree, this.ctx);
    const hasBranch = this.progress && (await listBranches(repository, branch, this.ctx)).has(branch);
    this.record("preparing");
    makeFolder(folder, { private: true });
    await addWorktree(repository, worktree, branch, hasBranch ? undefined : base, this.ctx);
    const work = this.open();
    await work.checkOut();
    return hasBranch ? this.mergeInto(work, new Map([["your branch", base]])) : work;
  }

  private async mergeInto(work: BranchWork, inputs: ReadonlyMap<string, string>): Promise<BranchWork> {
    const { worktree, branch } = this.places;
    const merged: string[] = [];
    for (const [name, commit] of inputs) {
      const files = await work.merge(commit, `Merge ${name} into ${branch}`);
      if (files.length > 0) {
        // The user will now work in it, so it is more than a checkout.
        this.record("working");
        throw new Failure(`merge conflict in ${listed(files)} between ${name} and ${listed(merged) || branch}`, {
          hint: `Run \`git merge ${name.includes(" ") ? commit : name}\` in ${worktree}, resolve it and commit.`,
        });
      }
      merged.push(name);
    }
    return work;
  }

  private prompt(inputs: readonly string[], isAgain: boolean, feedback: string | undefined): string {
    const { id, title, body } = this.task;
    const agent = agentOf(this.task);
    const lines = [
      `Do the task below in this folder, a git worktree on the branch ${this.places.branch}.`,
      "What you leave here is committed for you. Stay on this branch, and leave the task files as they are.",
      agent && `It is meant for the agent "${oneLine(agent)}": work as that agent, or hand it over to them.`,
      inputs.length > 0 && `The results of ${listed(inputs)} are merged in.`,
      isAgain && "An earlier attempt may have done part of it. Look at the branch first, and carry on from there.",
      feedback && `The person who approved it added: ${feedback}`,
    ];
    return this.ctx.redact(`${lines.filter(Boolean).join("\n")}\n\nTask ${id}: ${title}\n\n${body.trim()}\n`);
  }

  /** `inputs` are the commits to build on, by branch. It throws when the task has failed. */
  async work(inputs: ReadonlyMap<string, string>, feedback: string | undefined): Promise<void> {
    const { site, places, ctx } = this;
    const isAgain = this.progress !== undefined && exists(places.log);
    const isKept = this.progress !== undefined && this.progress.stage !== "preparing" && exists(places.worktree);
    await this.mergeInto(await this.makeWorktree(), isKept ? new Map([["your branch", site.base], ...inputs]) : inputs);
    const folder = join(places.worktree, relative(site.repository.workTree, ctx.workspace));
    makeFolder(folder);
    this.record("working");
    const prompt = this.prompt([...inputs.keys()], isAgain, feedback);
    const env = { PERSEUS_TASK_ID: this.task.id, KERYX_TASK_ID: this.task.id };
    const onStart = (pid: number): void =>
      this.record("working", { worker: { pid, until: Date.now() + ctx.setting(WORKER.timeout) * 1000 } });
    const { failure } = await runWorker({ prompt, mode: "write", folder, logPath: places.log, env, onStart }, ctx);
    this.record(failure ? "working" : "finished");
    if (!failure) return;
    await this.commit("Unfinished ");
    throw new Failure(failure, { hint: `See ${places.log}; its work so far is on ${places.branch}.` });
  }

  /** Commits the result. Gives the function that clears the worktree away, which no dependant need wait for. */
  async save(): Promise<() => Promise<boolean>> {
    const work = await this.commit("");
    return () => work.removeIfSaved(this.site.repository);
  }
}
