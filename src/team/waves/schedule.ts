import { mostPressing, type Step } from "./graph.ts";

const RETRY_MS = 2000;

/** `later`: it cannot start yet, and is tried again for as long as other work goes on. */
export type Ending = "completed" | "stopped" | "later";

/** Starts each step once all that it needs has completed. `attempt` must not throw. */
export function schedule(
  steps: readonly Step[],
  jobs: number,
  attempt: (step: Step) => Promise<Ending>,
): Promise<void> {
  const waiting = new Map(steps.map((step) => [step, step.needs.length]));
  const ready = new Set(steps.filter(({ needs }) => needs.length === 0));
  const putOff = new Set<Step>();
  let running = 0;
  return new Promise((resolve) => {
    const retry = (): void => {
      for (const step of putOff) ready.add(step);
      putOff.clear();
    };
    const settle = (step: Step, ending: Ending): void => {
      running--;
      if (ending === "later") putOff.add(step);
      else if (running === 0 && ready.size === 0) retry();
      for (const next of ending === "completed" ? step.dependants : []) {
        const left = (waiting.get(next) ?? 0) - 1;
        waiting.set(next, left);
        if (left === 0) ready.add(next);
      }
      fill();
    };
    const fill = (): void => {
      while (running < jobs && ready.size > 0) {
        const step = mostPressing(ready) as Step;
        ready.delete(step);
        running++;
        attempt(step).then((ending) => settle(step, ending));
      }
      if (running > 0) return;
      clearInterval(timer);
      resolve();
    };
    const timer = setInterval(() => {
      // Retries only when no step is queued, or many tasks that wait for approval could keep each other retrying for ever.
      if (ready.size > 0) return;
      retry();
      fill();
    }, RETRY_MS);
    fill();
  });
}
