import { tryLock } from "../../system/locks.ts";

/** Long enough to get past a caller that tried at the same instant. */
const BRIEF_WAIT_MS = 50;

/** Runs `work` alone across processes. Undefined when a live process still holds the lock after the wait. */
export async function alone<T>(
  path: string,
  work: () => Promise<T>,
  waitMs: number = BRIEF_WAIT_MS,
): Promise<T | undefined> {
  const deadline = performance.now() + waitMs;
  let release = tryLock(path);
  while (!release && performance.now() < deadline) {
    await Bun.sleep(5 + Math.random() * 20);
    release = tryLock(path);
  }
  try {
    return release ? await work() : undefined;
  } finally {
    release?.();
  }
}
