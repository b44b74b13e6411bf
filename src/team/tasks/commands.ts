import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { textOrStdin } from "../../core/records.ts";
import { Failure } from "../../system/failure.ts";
import { capLines, oneLine } from "../../text/markdown.ts";
import { textsOf } from "../../text/yaml.ts";
import { addTasks } from "./add.ts";
import { capTasks, filterTasks } from "./board.ts";
import type {
  addCommand,
  claimCommand,
  completeCommand,
  listCommand,
  nextCommand,
  releaseCommand,
  showCommand,
} from "./feature.ts";
import { detailsOf, remarks, taskData, taskLine } from "./format.ts";
import { parsePlan } from "./plan.ts";
import { STATUSES } from "./record.ts";
import {
  findTask,
  listTaskHeads,
  listTasks,
  readyTasks,
  type Task,
  type TaskHead,
  taskIndex,
  unmetDependencies,
  withArchive,
} from "./store.ts";
import { agentOf, landedOf, needsApproval, runResultOf } from "./task-keys.ts";
import { claimTask, completeTask, releaseTask } from "./write.ts";

const MAX_REASONS = 10;
const EMPTY_BOARD = "No tasks. `perseus agora add TITLE` adds one.";

function boardOf(ctx: Context): readonly TaskHead[] {
  ctx.requireWorkspace();
  return listTaskHeads(ctx);
}

function changed(task: TaskHead, sentence: string, ctx: Context): Report {
  return { data: taskData(task, ctx), text: () => oneLine(sentence) };
}

function listing(
  all: TaskHead[],
  limit: number,
  lines: (shown: readonly TaskHead[]) => string[],
  ctx: Context,
): Report {
  const shown = capTasks(all, limit);
  const omitted = all.length - shown.length;
  return {
    data: { tasks: shown.map((task) => taskData(task, ctx)), omitted },
    text: () => [...lines(shown), ...(omitted > 0 ? [`… and ${omitted} more; raise --limit`] : [])].join("\n"),
  };
}

export function add(args: ArgsOf<typeof addCommand>, ctx: Context): Report {
  const { title, scope, agent, approval, accept } = args;
  const dependsOn = args["depends-on"].flatMap((names) => textsOf(names));
  const added = (task: Task): string => oneLine(`Added ${task.id}: ${taskData(task, ctx).path}`);
  if (args.plan === undefined) {
    if (title === undefined) throw new Failure("TITLE is missing", { hint: "Give one, or a --plan.", exitCode: 2 });
    const draft = { title, scope, agent, approval, accept, dependsOn, body: textOrStdin(args.body, ctx) };
    const task = addTasks([draft], ctx)[0] as Task;
    return changed(task, added(task), ctx);
  }
  if ([title, args.body, agent, approval, ...accept, ...dependsOn].some(Boolean))
    throw new Failure("a plan describes its own tasks", { hint: "Move the other arguments into it.", exitCode: 2 });
  const tasks = addTasks(
    parsePlan(textOrStdin(args.plan, ctx) ?? "").map((draft) => ({ ...draft, scope: draft.scope ?? scope })),
    ctx,
  );
  return { data: { tasks: tasks.map((task) => taskData(task, ctx)) }, text: () => tasks.map(added).join("\n") };
}

export function list(args: ArgsOf<typeof listCommand>, ctx: Context): Report {
  const board = boardOf(ctx);
  const matching = filterTasks(board, args);
  const unmet = unmetDependencies(board);
  const lines = (shown: readonly TaskHead[]): string[] => {
    if (matching.length === 0) return [board.length === 0 ? EMPTY_BOARD : "No tasks match."];
    const groups = Map.groupBy(shown, ({ status }) => status);
    return [...new Set([...STATUSES, ...groups.keys()])].flatMap((status) => {
      const group = groups.get(status);
      return group ? [`${oneLine(status)}:`, ...group.map((task) => `  ${taskLine(task, unmet(task), ctx)}`)] : [];
    });
  };
  return listing(matching, args.limit, lines, ctx);
}

export function next(args: ArgsOf<typeof nextCommand>, ctx: Context): Report {
  const board = boardOf(ctx);
  const named = taskIndex(board);
  const unmet = unmetDependencies(board);
  const unfinished = board.filter(({ status, worktree }) => status !== "completed" || worktree);
  const unknown = unfinished
    .filter(({ status }) => status !== "completed")
    .flatMap(({ id, dependsOn }) =>
      dependsOn.filter((name) => named(name).length === 0).map((name) => `${id} depends on ${name}`),
    );
  if (unknown[0]) ctx.warn(`${oneLine(unknown[0])}, which is not on the board. Correct its \`depends_on\`.`);
  const ready = filterTasks(readyTasks(board), args);
  const lines = (shown: readonly TaskHead[]): string[] => {
    if (board.length === 0) return [EMPTY_BOARD];
    if (ready.length > 0) return shown.map((task) => taskLine(task, [], ctx));
    const reasons = unfinished.map((task) => `  ${task.status}: ${taskLine(task, unmet(task), ctx)}`);
    return ["No task is ready.", ...capLines(reasons, MAX_REASONS, "  ")];
  };
  return listing(ready, args.limit, lines, ctx);
}

export function show(args: ArgsOf<typeof showCommand>, ctx: Context): Report {
  ctx.requireWorkspace();
  const board = listTasks(ctx);
  const task = findTask(taskIndex(board)(args.id).length > 0 ? board : withArchive(board, ctx), args.id);
  const [run, landed] = [runResultOf(task), landedOf(task)];
  const data = { ...taskData(task, ctx), run, landed: landed ?? null, body: task.body.trim() };
  const facts = {
    Status: task.status + remarks(task, unmetDependencies(board)(task), ctx),
    [task.status === "blocked" ? "Reason" : "Last blocked"]: run.blocked,
    Scope: task.scope,
    Agent: agentOf(task),
    Approval: needsApproval(task) ? "needed" : undefined,
    "Depends on": task.dependsOn.join(", "),
    Opened: data.opened,
    Closed: data.closed,
    Result: run.summary,
    Diff: run.diff,
    Check: run.check,
    Review: run.review,
    Landed: landed,
    File: data.path,
  };
  const lines = Object.entries(facts).flatMap(([label, value]) => (value ? [`${label}: ${oneLine(value)}`] : []));
  const body = detailsOf(task);
  return { data, text: () => [oneLine(`${task.id}: ${task.title}`), ...lines, ...(body ? ["", body] : [])].join("\n") };
}

export function claim(args: ArgsOf<typeof claimCommand>, ctx: Context): Report {
  const task = claimTask(args.id, args.agent, ctx);
  const unmet = task.dependsOn.length > 0 ? unmetDependencies(listTaskHeads(ctx))(task) : [];
  if (unmet.length > 0) ctx.warn(oneLine(`${task.id} still waits for ${unmet.join(", ")}`));
  return changed(task, `Claimed ${task.id} as ${task.claimedBy}`, ctx);
}

export function release(args: ArgsOf<typeof releaseCommand>, ctx: Context): Report {
  const task = releaseTask(args.id, args.agent, ctx);
  return changed(task, `Released ${task.id}`, ctx);
}

export function complete(args: ArgsOf<typeof completeCommand>, ctx: Context): Report {
  const task = completeTask(args.id, args.agent, ctx);
  return changed(task, `Completed ${task.id}`, ctx);
}
