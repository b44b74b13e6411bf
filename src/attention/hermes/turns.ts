import { join } from "node:path";
import { Failure } from "../../system/failure.ts";
import { awaitLock } from "../board/locks.ts";

const WAIT_MS = 5 * 60_000;
/** Subjects share this many lock files, so that the folder does not grow with the board. */
const LOCKS_PER_KIND = 64;

/** Runs Hermes calls under a machine-wide lock. To avoid deadlock, the only nesting allowed is a `card` inside a `key`. */
export async function inTurn<T>(
  folder: string,
  kind: "key" | "card",
  subject: string,
  work: () => Promise<T>,
): Promise<T> {
  const path = join(folder, `hermes-${kind}-${Bun.hash.crc32(subject) % LOCKS_PER_KIND}`);
  const release = await awaitLock(path, WAIT_MS);
  if (!release)
    throw new Failure(`another Perseus process has held ${path} for ${WAIT_MS / 1000} s`, {
      hint: "Wait for it or end it, then try again.",
    });
  try {
    return await work();
  } finally {
    release();
  }
}
