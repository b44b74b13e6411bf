import { tryLock } from "../../system/locks.ts";

/** Long enough to get past a caller that tried at the same instant. */
const BRIEF_WAIT_MS = 50;
const MAX_PAUSE_MS = 200;

/** Gives the function that releases the lock. Undefined when a live process still holds it after the wait. */
export async function awaitLock(path: string, waitMs: number = BRIEF_WAIT_MS): Promise<(() => void) | undefined> {
  const deadline = performance.now() + waitMs;
  let release = tryLock(path);
  for (let pause = 10; !release && performance.now() < deadline; pause = Math.min(pause * 2, MAX_PAUSE_MS)) {
    await Bun.sleep(pause * Math.random());
    release = tryLock(path);
  }
  return release;
}

/** Runs `work` alone across processes. Undefined when the lock was not to be had. */
export async function alone<T>(path: string, work: () => Promise<T>, waitMs?: number): Promise<T | undefined> {
  const release = await awaitLock(path, waitMs);
  try {
    return release && (await work());
  } finally {
    release?.();
  }
}
