/**
 * Runs `work` for many callers, one run at a time. Those who arrive during a run share the next one, since the
 * current one may have read its files before they changed.
 */
export function sharedRuns<T>(work: () => Promise<T>): () => Promise<T> {
  let idle: Promise<unknown> = Promise.resolve();
  let next: Promise<T> | undefined;
  return () => {
    if (next) return next;
    // The turn of the event loop lets requests that have already arrived join in.
    next = idle.then(async () => {
      await new Promise((resolve) => setImmediate(resolve));
      next = undefined;
      return work();
    });
    idle = Promise.allSettled([next]).then(() => undefined);
    return next;
  };
}
