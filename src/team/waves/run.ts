// `agora run`: chooses the tasks, has them attempted in order, and reports.
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { readHead } from "../../services/git/store.ts";
import { readAgent } from "../../services/workers/agents.ts";
import { WORKER } from "../../services/workers/settings.ts";
import { configuredProgram, workerLaunch } from "../../services/workers/store.ts";
import { describeError } from "../../system/failure.ts";
import { findTask, listTasks, readAllTasks, readTasks, type Task, taskIndex, withArchive } from "../tasks/store.ts";
import { agentOf, needsApproval } from "../tasks/task-keys.ts";
import { Attempts, type Finder, obstacle } from "./attempts.ts";
import { CompletedWork, missingReason } from "./completed-work.ts";
import type { runCommand } from "./feature.ts";
import { planWaves, type Step } from "./graph.ts";
import { offerCommands } from "./offer.ts";
import { runReport, type TaskOutcome } from "./report.ts";
import { schedule } from "./schedule.ts";
import { findSite, lockRun, type RunPlaces } from "./store.ts";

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
  const board = readAllTasks(ctx);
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
    const [missing] = (await completed.needs(completed.dependenciesOf(step.task))).missing;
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
    const attempts = new Attempts(site, runnable.length, ctx);
    await schedule(runnable, args.jobs, (step) => attempts.attempt(step));
    const [merge] = await Promise.all([branchesToMerge(site, ctx), ...attempts.tidying]);
    return runReport(allOutcomes(steps, attempts.outcomes, find), merge);
  } finally {
    release?.();
  }
}
