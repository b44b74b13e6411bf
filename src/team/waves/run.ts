import { sep } from "node:path";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { readHead } from "../../services/git/store.ts";
import { readAgent } from "../../services/workers/agents.ts";
import { WORKER } from "../../services/workers/settings.ts";
import { configuredProgram, workerLaunch } from "../../services/workers/store.ts";
import { appendLines } from "../../system/append.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { oneLine } from "../../text/markdown.ts";
import { findTask, listTasks, readTasks, type Task, taskIndex, withArchive } from "../tasks/store.ts";
import { agentOf, needsApproval, runFields } from "../tasks/task-keys.ts";
import { blockTask, claimTask, completeTask } from "../tasks/write.ts";
import { CompletedWork, missingReason } from "./completed-work.ts";
import type { runCommand } from "./feature.ts";
import { planWaves, type Step } from "./graph.ts";
import { Job } from "./job.ts";
import { offerCommands } from "./offer.ts";
import { runReport, type TaskOutcome } from "./report.ts";
import { type Ending, schedule } from "./schedule.ts";
import { findSite, HOLDER, lockRun, placesOf, type RunPlaces } from "./store.ts";
import { TaskBranch } from "./task-branch.ts";

type Finder = (name: string) => Task[];

/** Why a run leaves a task alone. Under the run's lock, a claim in its name is one that a killed run left. */
function obstacle(task: Task, find: Finder): string | undefined {
  if (task.worktree) return `it is ${task.status} in ${task.worktree}`;
  const isLeftOver = task.claimedBy === HOLDER && ["open", "in_progress"].includes(task.status);
  if (task.status === "blocked") return `it is blocked; \`perseus agora release ${task.id}\` opens it again`;
  if (!isLeftOver && task.claimedBy && task.status !== "completed") return `it is claimed by ${task.claimedBy}`;
  if (!isLeftOver && task.status !== "open") return `it is ${task.status}`;
  const unknown = task.dependsOn.find((name) => find(name).length === 0);
  if (unknown) return `it depends on ${unknown}, which is no longer on the board`;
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

  /** What the person added to their approval. False while the task waits for them. */
  private async passGate(
    step: Step,
    task: Task,
    round: number,
    completed: CompletedWork,
  ): Promise<string | undefined | false> {
    const { site, ctx } = this;
    const dependencies = [...new Set(task.dependsOn.flatMap(completed.find))];
    const inputs = new Map<string, string>();
    const sources = new Set(dependencies);
    for (const source of sources) {
      const commit = completed.commitOf(source);
      if (commit) inputs.set(placesOf(source, site).branch, commit);
      else for (const earlier of source.dependsOn.flatMap(completed.find)) sources.add(earlier);
    }
    const { askGate } = await import("./gate.ts");
    const { answer, card, feedback } = await askGate({ task, dependencies, inputs, round }, site, ctx);
    if (answer === "approved") return feedback;
    if (answer === "refused") throw new Failure(`its card ${card} was closed without approval`);
    const reason = `it needs approval: \`perseus keryx execute ${card} --option approve\``;
    if (this.outcomes.get(step)?.card !== card) this.say(task, `waits, as ${reason}`);
    this.outcomes.set(step, { id: task.id, state: "waiting", reason, card });
    return false;
  }

  /** False while it waits for a person. It throws when the task has failed. */
  private async carryOut(step: Step, task: Task, taskBranch: TaskBranch, completed: CompletedWork): Promise<boolean> {
    const { site, ctx } = this;
    const { branch, log, worktree } = taskBranch.places;
    const job = new Job(task, taskBranch, site, (news) => this.say(task, news), ctx);
    const isGated = needsApproval(task) && !job.isFinished;
    const advice = isGated ? await this.passGate(step, task, taskBranch.progress?.round ?? 0, completed) : undefined;
    if (advice === false) return false;
    claimTask(task.id, HOLDER, ctx);
    const result = await job.run([...new Set(task.dependsOn.flatMap(completed.find))], advice);
    completeTask(
      task.id,
      undefined,
      ctx,
      runFields({ ...result, summary: this.forTaskFile(result.summary), review: this.forTaskFile(result.review) }),
    );
    taskBranch.end({ objection: undefined, summary: undefined });
    const { diff, check, review } = result;
    const outcome: TaskOutcome = { id: task.id, state: "completed", branch, log, diff, check, review };
    this.outcomes.set(step, outcome);
    this.completed++;
    this.say(task, "completed");
    const note = (isGone: boolean): void => {
      if (!isGone) outcome.worktree = worktree;
    };
    // No dependant need wait for this.
    this.tidying.push(taskBranch.workplace.remove({ sparesIgnored: true }).then(note, () => note(false)));
    return true;
  }

  /** A task's file is committed, so it names neither a secret nor the person's home folder. */
  private forTaskFile(text: string = ""): string {
    const { home } = this.ctx;
    return oneLine(this.ctx.redact(home.length > 1 ? text.replaceAll(home + sep, `~${sep}`) : text));
  }

  private block(step: Step, taskBranch: TaskBranch | undefined, cause: string): void {
    const { task } = step;
    const { branch, log } = placesOf(task, this.site);
    const reason = `${cause.replace(/\.$/, "")}. \`perseus agora release ${task.id}\` opens it again.`;
    this.outcomes.set(step, { id: task.id, state: "blocked", reason, branch, log });
    this.say(task, "blocked");
    try {
      blockTask(task.id, HOLDER, this.forTaskFile(cause), this.ctx);
      taskBranch?.end();
      appendLines(log, [this.ctx.redact(`Blocked: ${reason}`)]);
    } catch (error) {
      this.ctx.warn(describeError(error));
    }
  }

  async attempt(step: Step): Promise<Ending> {
    const { site, ctx } = this;
    let taskBranch: TaskBranch | undefined;
    try {
      // The board may have been edited since the run began.
      const board = withArchive(readTasks(ctx), ctx);
      const task = findTask(board, step.task.id);
      const completed = await CompletedWork.read(board, site, ctx);
      const needs = await completed.needs(task.dependsOn.flatMap(completed.find));
      const reason = obstacle(task, completed.find) ?? (needs.missing[0] && missingReason(needs.missing[0]));
      if (reason) {
        this.outcomes.set(step, { id: task.id, state: "skipped", reason });
        return task.status === "completed" && !task.worktree ? "completed" : "stopped";
      }
      taskBranch = new TaskBranch(task, completed, needs, site, ctx);
      return (await this.carryOut(step, task, taskBranch, completed)) ? "completed" : "later";
    } catch (error) {
      this.block(step, taskBranch, describeError(error));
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

/** The fewest branches that hold all completed work which the person's branch lacks, earlier runs' too. */
async function branchesToMerge(site: RunPlaces, ctx: Context): Promise<string[]> {
  const board = withArchive(readTasks(ctx), ctx);
  const base = (await readHead(site.repository, ctx)).commit ?? site.base;
  const completed = await CompletedWork.read(board, { ...site, base }, ctx);
  const { unlanded } = await completed.needs(
    board.filter((task) => task.status === "completed" && completed.tipOf(task)),
  );
  const tips = new Set(await completed.history.independent([...new Set(unlanded.map(({ commit }) => commit))]));
  return unlanded.filter(({ task, commit }) => completed.tipOf(task) && tips.delete(commit)).map(({ name }) => name);
}

/** The named tasks and all that they depend on, or the whole board. */
function chosenTasks(board: readonly Task[], names: readonly string[]): readonly Task[] {
  if (names.length === 0) return board;
  const find = taskIndex(board);
  const chosen = new Set(names.flatMap((name) => find(findTask(board, name).id)));
  for (const task of chosen)
    if (task.status !== "completed") for (const needed of task.dependsOn.flatMap(find)) chosen.add(needed);
  return board.filter((task) => chosen.has(task));
}

/** Throws for a program that cannot be started, before any work is spent. */
async function requirePrograms(steps: readonly Step[], ctx: Context): Promise<void> {
  for (const name of new Set(steps.map(({ task }) => agentOf(task))))
    workerLaunch("write", ctx, name ? { ...(await readAgent(name, ctx)), lacks: [] } : undefined);
  const reviewer = ctx.setting(WORKER.reviewer);
  if (reviewer) workerLaunch("read-only", ctx, await readAgent(reviewer, ctx));
  for (const setting of [WORKER.setup, WORKER.check]) {
    const [program] = ctx.setting(setting);
    // A path may name what the set-up or a task is yet to make.
    if (program && !/^[^ ]*[\\/]/.test(program)) configuredProgram(program, setting.key, ctx);
  }
}

/** Marks the tasks whose completed dependencies left code that is not here. */
async function heldUp(steps: readonly Step[], site: RunPlaces, ctx: Context): Promise<Map<Step, TaskOutcome>> {
  const outcomes = new Map<Step, TaskOutcome>();
  const completed = await CompletedWork.read(withArchive(listTasks(ctx), ctx), site, ctx);
  for (const step of steps) {
    const [missing] = (await completed.needs(step.task.dependsOn.flatMap(completed.find))).missing;
    if (missing) outcomes.set(step, { id: step.task.id, state: "skipped", reason: missingReason(missing) });
  }
  return outcomes;
}

export async function run(args: ArgsOf<typeof runCommand>, ctx: Context): Promise<Report> {
  ctx.requireWorkspace();
  const site = await findSite(ctx);
  const release = args["dry-run"] ? undefined : await lockRun(site, ctx);
  try {
    const board = readTasks(ctx);
    const find = taskIndex(board);
    const steps = planWaves(chosenTasks(board, args.id)).flatMap((wave) => wave.toSorted((a, b) => b.chain - a.chain));
    const plan = allOutcomes(steps, release ? new Map() : await heldUp(steps, site, ctx), find);
    const runnable = steps.filter((_, index) => plan[index]?.state === "planned");
    try {
      if (runnable.length > 0) await requirePrograms(runnable, ctx);
    } catch (error) {
      if (release) throw error;
      ctx.warn(describeError(error));
    }
    if (runnable.length > 0) offerCommands(ctx);
    if (!release) return runReport(plan, await branchesToMerge(site, ctx));
    const work = new Run(site, runnable.length, ctx);
    await schedule(runnable, args.jobs, (step) => work.attempt(step));
    const [merge] = await Promise.all([branchesToMerge(site, ctx), ...work.tidying]);
    return runReport(allOutcomes(steps, work.outcomes, find), merge);
  } finally {
    release?.();
  }
}
