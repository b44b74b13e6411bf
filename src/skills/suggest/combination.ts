// An approach for each step of a task that has several.
import { type Approach, isMoreThanChance } from "./approach.ts";
import { stepsOf } from "./wording.ts";

/** An approach with this share of the best one's score would do as well. */
const AS_GOOD = 0.7;

export interface Step extends Approach {
  /** The part of the task that it is for. */
  step: string;
}

function isSame(a: Approach, b: Approach): boolean {
  return a.usage === b.usage && a.path === b.path;
}

/** `ranked` is best first. One that is `taken` already is preferred, and a step that nothing clearly fits gets none. */
function choose(ranked: readonly Approach[], taken: readonly Approach[]): Approach | undefined {
  const [first] = ranked;
  if (first?.stars !== 3) return undefined;
  const rivals = ranked.filter(({ score }) => score >= AS_GOOD * first.score);
  const chosen = rivals.find((rival) => taken.some((one) => isSame(one, rival))) ?? first;
  return isMoreThanChance(chosen) ? chosen : undefined;
}

/** In the task's order. Empty unless `best`, the approach for the whole task, does some steps and leaves others. */
export function combinationOf(task: string, best: Approach, approachesFor: (step: string) => Approach[]): Step[] {
  const steps: Step[] = [];
  for (const step of stepsOf(task)) {
    const chosen = choose(approachesFor(step), [best, ...steps]);
    const earlier = chosen && steps.find((one) => isSame(one, chosen));
    if (earlier) earlier.step += `; ${step}`;
    else if (chosen) steps.push({ ...chosen, step });
  }
  return steps.length > 1 && steps.some((one) => isSame(one, best)) ? steps : [];
}
