import { basename } from "node:path";
import { Failure } from "../../system/failure.ts";
import { capLines, oneLine } from "../../text/markdown.ts";
import { type Task, taskIndex } from "../tasks/store.ts";

const MAX_NAMED = 20;
const MAX_NAME_LENGTH = 100;

/** An unfinished task. Its links lead only to other unfinished ones. */
export interface Step {
  task: Task;
  needs: Step[];
  dependants: Step[];
  /** From 0. */
  wave: number;
  /** How many tasks the longest chain that starts here has. */
  chain: number;
}

function named(names: readonly string[], separator: string): string {
  const lines = names.map((name) => oneLine(name, 2 * MAX_NAME_LENGTH));
  return capLines(lines, MAX_NAMED, "").join(separator);
}

function link(board: readonly Task[]): Step[] {
  const find = taskIndex(board);
  const steps = new Map<Task, Step>();
  for (const task of board)
    if (task.status !== "completed") steps.set(task, { task, needs: [], dependants: [], wave: 0, chain: 1 });
  const unknown: string[] = [];
  for (const [task, step] of steps) {
    const twins = find(task.id);
    if (twins.length > 1) {
      const files = twins.map(({ path }) => basename(path));
      throw new Failure(`${named(files, " and ")} have the same id`, { hint: "Give each an `id` of its own." });
    }
    for (const name of task.dependsOn) if (find(name).length === 0) unknown.push(`${task.id} depends on ${name}`);
    for (const dependency of new Set(task.dependsOn.flatMap(find))) {
      const needed = steps.get(dependency);
      if (!needed) continue;
      step.needs.push(needed);
      needed.dependants.push(step);
    }
  }
  if (unknown.length === 0) return [...steps.values()];
  throw new Failure(`unknown dependency: ${named(unknown, "; ")}`, {
    hint: "Correct `depends_on`; `perseus agora list` shows the ids.",
  });
}

/** Every stuck step depends on another stuck one, so following those links must lead round a cycle. */
function cycleFailure(start: Step, isStuck: (step: Step) => boolean): Failure {
  const seen = new Set<Step>();
  let step = start;
  for (; !seen.has(step); step = step.needs.find(isStuck) as Step) seen.add(step);
  const trail = [...seen];
  const ids = [...trail.slice(trail.indexOf(step)), step].map(({ task }) => task.id);
  return new Failure(`dependency cycle: ${named(ids, " → ")}`, {
    hint: "Each depends on the next: take one link out of `depends_on`.",
  });
}

/** Each task is in the earliest wave that its dependencies allow, in the board's order. */
export function planWaves(board: readonly Task[]): Step[][] {
  const steps = link(board);
  const waiting = new Map(steps.map((step) => [step, step.needs.length]));
  const order = steps.filter(({ needs }) => needs.length === 0);
  for (const step of order) {
    for (const next of step.dependants) {
      next.wave = Math.max(next.wave, step.wave + 1);
      const left = (waiting.get(next) as number) - 1;
      waiting.set(next, left);
      if (left === 0) order.push(next);
    }
  }
  const isStuck = (step: Step): boolean => waiting.get(step) !== 0;
  const stuck = steps.find(isStuck);
  if (stuck) throw cycleFailure(stuck, isStuck);
  const waves: Step[][] = Array.from({ length: (order.at(-1)?.wave ?? -1) + 1 }, () => []);
  for (const step of order.reverse())
    for (const needed of step.needs) needed.chain = Math.max(needed.chain, step.chain + 1);
  for (const step of steps) waves[step.wave]?.push(step);
  return waves;
}

/** The first of those with the longest remaining chain. */
export function mostPressing(steps: Iterable<Step>): Step | undefined {
  let best: Step | undefined;
  for (const step of steps) if (!best || step.chain > best.chain) best = step;
  return best;
}

export function criticalPath(waves: readonly Step[][]): Step[] {
  const path: Step[] = [];
  for (let step = mostPressing(waves[0] ?? []); step; step = mostPressing(step.dependants)) path.push(step);
  return path;
}
