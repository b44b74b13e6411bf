import { join } from "node:path";
import { Failure } from "../../../system/failure.ts";
import { tryLock } from "../../../system/locks.ts";

const WAIT_MS = 5 * 60_000;
const MAX_PAUSE_MS = 200;
/** Subjects share this many lock files, so that the folder does not grow with the board. */
const LOCKS_PER_KIND = 64;

/** Runs a sequence of Hermes calls alone on this machine. A `key` may be held while taking a `card`, and no other pair. */
export async function inTurn<T>(
  folder: string,
  kind: "key" | "card",
  subject: string,
  work: () => Promise<T>,
): Promise<T> {
  const path = join(folder, `hermes-${kind}-${Bun.hash.crc32(subject) % LOCKS_PER_KIND}`);
  const deadline = performance.now() + WAIT_MS;
  let release = tryLock(path);
  for (let pause = 10; !release; pause = Math.min(pause * 2, MAX_PAUSE_MS)) {
    if (performance.now() > deadline)
      throw new Failure(`another Perseus process has held ${path} for ${WAIT_MS / 1000} s`, {
        hint: "Wait for it or end it, then try again.",
      });
    await Bun.sleep(pause * Math.random());
    release = tryLock(path);
  }
  try {
    return await work();
  } finally {
    release();
  }
}
