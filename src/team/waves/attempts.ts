// A run's attempts at its tasks: each passes its gate, is claimed and worked on, and ends completed or blocked.
import { sep } from "node:path";
import type { Context } from "../../core/context.ts";
import { appendLines } from "../../system/append.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { oneLine } from "../../text/markdown.ts";
import { findTask, readAllTasks, type Task } from "../tasks/store.ts";
import { needsApproval, runFields } from "../tasks/task-keys.ts";
import { blockTask, claimTask, completeTask } from "../tasks/write.ts";
import { CompletedWork, missingReason } from "./completed-work.ts";
import type { Step } from "./graph.ts";
import { Job } from "./job.ts";
import type { TaskOutcome } from "./report.ts";
import type { Ending } from "./schedule.ts";
import { HOLDER, placesOf, type RunPlaces } from "./store.ts";
import { TaskBranch } from "./task-branch.ts";

export type Finder = (name: string) => Task[];

/** Why a run leaves a task alone. Under the run's lock, a claim in its name is one that a killed run left. */
export function obstacle(task: Task, find: Finder): string | undefined {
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

export class Attempts {
  readonly outcomes = new Map<Step, TaskOutcome>();
  /** The worktrees that are still being removed. */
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
    const dependencies = completed.dependenciesOf(task);
    const inputs = new Map<string, string>();
    const sources = new Set(dependencies);
    for (const source of sources) {
      const commit = completed.commitOf(source);
      if (commit) inputs.set(placesOf(source, site).branch, commit);
      else for (const earlier of completed.dependenciesOf(source)) sources.add(earlier);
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
    const result = await job.run(completed.dependenciesOf(task), advice);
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

  /** It never throws: a failure blocks the task. */
  async attempt(step: Step): Promise<Ending> {
    const { site, ctx } = this;
    let taskBranch: TaskBranch | undefined;
    try {
      // The board may have been edited since the run began.
      const board = readAllTasks(ctx);
      const task = findTask(board, step.task.id);
      const completed = await CompletedWork.read(board, site, ctx);
      const needs = await completed.needs(completed.dependenciesOf(task));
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
