import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { independentCommits, listBranches } from "../../services/git/branch-work.ts";
import { workerLaunch } from "../../services/workers/store.ts";
import { appendLines } from "../../system/append.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { oneLine } from "../../text/markdown.ts";
import { findTask, readTasks, type Task, taskIndex } from "../tasks/store.ts";
import { blockTask, claimTask, completeTask } from "../tasks/write.ts";
import type { runCommand } from "./feature.ts";
import { planWaves, type Step } from "./graph.ts";
import { Job } from "./job.ts";
import { runReport, type TaskOutcome } from "./report.ts";
import { type Ending, schedule } from "./schedule.ts";
import { BRANCH_PREFIX, findSite, lockRun, placesOf, type RunPlaces } from "./store.ts";
import { needsApproval } from "./task-keys.ts";

const HOLDER = "agora-run";

type Finder = (name: string) => Task[];

/** Why a run leaves a task alone. Under the run's lock, a claim in its name is one that a killed run left. */
function obstacle(task: Task, find: Finder): string | undefined {
  if (task.worktree) return `it is ${task.status} in ${task.worktree}`;
  const isLeftOver = task.claimedBy === HOLDER && ["open", "in_progress"].includes(task.status);
  if (task.status === "blocked") return `it is blocked; \`perseus agora release ${task.id}\` opens it again`;
  if (!isLeftOver && task.claimedBy && task.status !== "completed") return `it is claimed by ${task.claimedBy}`;
  if (!isLeftOver && task.status !== "open") return `it is ${task.status}`;
  const away = task.dependsOn.flatMap(find).find(({ status, worktree }) => status === "completed" && worktree);
  return away && `${away.id} is completed in ${away.worktree}, and not merged here`;
}

class Run {
  readonly outcomes = new Map<Step, TaskOutcome>();
  readonly tidying: Promise<void>[] = [];
  private completed = 0;

  constructor(
    private readonly site: RunPlaces,
    private readonly total: number,
    private readonly ctx: Context,
  ) {}

  private say({ id }: Task, news: string): void {
    this.ctx.host.stderr(`[${this.completed}/${this.total}] ${oneLine(this.ctx.redact(`${id} ${news}`))}\n`);
  }

  /** The commits of a task's dependencies, by branch. A dependency with no branch is replaced by its own dependencies. */
  private async inputsOf(task: Task, find: Finder): Promise<Map<string, string>> {
    const inputs = new Map<string, string>();
    const dependencies = new Set(task.dependsOn.flatMap(find));
    if (dependencies.size === 0) return inputs;
    const branches = await listBranches(this.site.repository, BRANCH_PREFIX, this.ctx);
    for (const dependency of dependencies) {
      const { branch, record } = placesOf(dependency, this.site);
      const commit = branches.get(branch);
      if (commit && exists(record)) inputs.set(branch, commit);
      else for (const earlier of dependency.dependsOn.flatMap(find)) dependencies.add(earlier);
    }
    return inputs;
  }

  /** False while it waits for a person. It throws when the task has failed. */
  private async carryOut(step: Step, task: Task, job: Job, find: Finder): Promise<boolean> {
    const { site, ctx } = this;
    const { branch, log, worktree } = job.places;
    if (!job.isFinished) {
      const inputs = await this.inputsOf(task, find);
      const gate = needsApproval(task)
        ? await (await import("./gate.ts")).askGate(task, inputs, job.round, site, ctx)
        : undefined;
      if (gate?.answer === "refused") throw new Failure(`its card ${gate.card} was closed without approval`);
      if (gate?.answer === "none") {
        const reason = `it needs approval: \`perseus keryx execute ${gate.card} --option approve\``;
        if (this.outcomes.get(step)?.card !== gate.card) this.say(task, `waits, as ${reason}`);
        this.outcomes.set(step, { id: task.id, state: "waiting", reason, card: gate.card });
        return false;
      }
      claimTask(task.id, HOLDER, ctx);
      if (job.orphan) this.say(task, `waits for process ${job.orphan}, the worker of a killed run`);
      await job.waitForOrphan();
      this.say(task, `${task.status === "open" ? "started" : "resumed"}: ${log}`);
      await job.work(inputs, gate?.feedback);
    }
    const tidy = await job.save();
    completeTask(task.id, undefined, ctx);
    job.end();
    const outcome: TaskOutcome = { id: task.id, state: "completed", branch, log };
    this.outcomes.set(step, outcome);
    this.completed++;
    this.say(task, "completed");
    const note = (isGone: boolean): void => {
      if (!isGone) outcome.worktree = worktree;
    };
    this.tidying.push(tidy().then(note, () => note(false)));
    return true;
  }

  private block(step: Step, job: Job | undefined, cause: string): void {
    const { task } = step;
    const { branch, log } = placesOf(task, this.site);
    const reason = `${cause.replace(/\.$/, "")}. \`perseus agora release ${task.id}\` opens it again.`;
    this.outcomes.set(step, { id: task.id, state: "blocked", reason, branch, log });
    this.say(task, "blocked");
    try {
      blockTask(task.id, HOLDER, this.ctx);
      job?.end();
      appendLines(log, [this.ctx.redact(`Blocked: ${reason}`)]);
    } catch (error) {
      this.ctx.warn(describeError(error));
    }
  }

  async attempt(step: Step): Promise<Ending> {
    let job: Job | undefined;
    try {
      // The board may have been edited since the run began.
      const board = readTasks(this.ctx);
      const [task, find] = [findTask(board, step.task.id), taskIndex(board)];
      const reason = obstacle(task, find);
      if (reason) {
        this.outcomes.set(step, { id: task.id, state: "skipped", reason });
        return task.status === "completed" && !task.worktree ? "completed" : "stopped";
      }
      const candidate = new Job(task, this.site, this.ctx);
      await candidate.requireOwnBranch();
      job = candidate;
      return (await this.carryOut(step, task, job, find)) ? "completed" : "later";
    } catch (error) {
      this.block(step, job, describeError(error));
      return "stopped";
    }
  }
}

/** Adds an outcome for each task that was not attempted. `steps` are in an order in which they could run. */
function allOutcomes(steps: readonly Step[], outcomes: Map<Step, TaskOutcome>, find: Finder): TaskOutcome[] {
  const holdsUp = (step: Step): boolean => !["completed", "planned"].includes(outcomes.get(step)?.state ?? "");
  return steps.map((step) => {
    const { task } = step;
    const needed = step.needs.find(holdsUp);
    const reason = obstacle(task, find) ?? (needed && `it waits for ${needed.task.id}`);
    const planned = needsApproval(task) ? "after approval" : undefined;
    const outcome = outcomes.get(step) ?? {
      id: task.id,
      state: reason ? "skipped" : "planned",
      reason: reason ?? planned,
    };
    outcomes.set(step, outcome);
    return outcome;
  });
}

/** The fewest branches that hold all completed work which the user's branch lacks, earlier runs' too. */
async function branchesToMerge(site: RunPlaces, ctx: Context): Promise<string[]> {
  const unmerged = await listBranches(site.repository, BRANCH_PREFIX, ctx, "HEAD");
  const completed = readTasks(ctx).filter(({ status }) => status === "completed");
  const branches = completed.map((task) => placesOf(task, site).branch).filter((branch) => unmerged.has(branch));
  const commits = [...new Set(branches.map((branch) => unmerged.get(branch) as string))];
  const tips = new Set(await independentCommits(site.repository, commits, ctx));
  return branches.filter((branch) => tips.delete(unmerged.get(branch) as string));
}

export async function run(args: ArgsOf<typeof runCommand>, ctx: Context): Promise<Report> {
  ctx.requireWorkspace();
  const site = await findSite(ctx);
  const release = args["dry-run"] ? undefined : await lockRun(site);
  try {
    const board = readTasks(ctx);
    const find = taskIndex(board);
    const steps = planWaves(board).flatMap((wave) => wave.toSorted((a, b) => b.chain - a.chain));
    const plan = allOutcomes(steps, new Map(), find);
    const runnable = steps.filter((_, index) => plan[index]?.state === "planned");
    try {
      if (runnable.length > 0) workerLaunch("write", ctx);
    } catch (error) {
      if (release) throw error;
      ctx.warn(describeError(error));
    }
    if (!release) return runReport(plan, await branchesToMerge(site, ctx));
    const work = new Run(site, runnable.length, ctx);
    await schedule(runnable, args.jobs, (step) => work.attempt(step));
    const [merge] = await Promise.all([branchesToMerge(site, ctx), ...work.tidying]);
    return runReport(allOutcomes(steps, work.outcomes, find), merge);
  } finally {
    release?.();
  }
}
