import type { Database } from "bun:sqlite";
import { closeSync, constants, fstatSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { cFunctions } from "./c-library.ts";
import { errorCode, Failure, tryTo } from "./failure.ts";
import { makeFolder, writeFile } from "./writes.ts";

const LOCK_WAIT_MS = 60_000;
/** Long enough to get past a caller that tried at the same instant. */
const BRIEF_WAIT_MS = 50;
const MAX_PAUSE_MS = 200;

interface Lock {
  close(): void;
}

// SQLite takes the operating system's own file lock on every platform, and the system drops that lock
// when its holder dies. A lock file with a process id in it can promise neither.
function acquire(path: string, waitMs: number): Database {
  const database = new (require("bun:sqlite") as typeof import("bun:sqlite")).Database(path, { create: true });
  try {
    database.run(`PRAGMA busy_timeout = ${waitMs}; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE`);
    return database;
  } catch (error) {
    database.close();
    throw error;
  }
}

function heldTooLong(path: string, waitMs: number): Failure {
  return new Failure(`another Perseus process has held ${path} for ${waitMs / 1000} s`, {
    hint: "Wait for it or end it, then try again.",
    code: "SQLITE_BUSY",
  });
}

function acquireOrExplain(path: string, waitMs: number = LOCK_WAIT_MS): Database {
  makeFolder(dirname(path), { private: true });
  try {
    return acquire(path, waitMs);
  } catch (error) {
    if (errorCode(error) === "SQLITE_BUSY") throw heldTooLong(path, waitMs);
  }
  // SQLite hides the cause. An ordinary write names a full or read-only disk, and mends a damaged lock file.
  writeFile(path, "", { private: true, disposable: true });
  return tryTo("lock", path, () => acquire(path, waitMs));
}

const TRY_WHOLE_FILE = 2;

let lockf: ((descriptor: number, command: number, length: number) => number) | undefined;

/**
 * The same system lock without SQLite, whose start takes longer than most work under a lock. Undefined when it is
 * held or anything is amiss, and SQLite then waits or explains. Without this, a checkpoint is 5.5% slower and a
 * suggestion 4.6% (median CPU time of 200 and 150 interleaved pairs of runs, on a full build).
 */
function acquireIfFree(path: string): Lock | undefined {
  if (process.platform !== "linux") return undefined;
  let descriptor: number | undefined;
  try {
    lockf ??= cFunctions({ lockf: { args: ["i32", "i32", "i64"], returns: "i32" } }).lockf;
    descriptor = openSync(path, constants.O_RDWR | constants.O_NOFOLLOW);
    const opened = descriptor;
    // A lock file with anything in it is damaged, and about to be replaced.
    if (fstatSync(opened).size === 0 && lockf(opened, TRY_WHOLE_FILE, 0) === 0)
      return { close: () => closeSync(opened) };
  } catch {
    // As at the first use of a lock, when its file is not there.
  }
  if (descriptor !== undefined) closeSync(descriptor);
  return undefined;
}

/** Runs a read-change-write alone across processes. `work` is synchronous and must not take the same lock. */
export function withLock<T>(path: string, work: () => T): T {
  const lock = acquireIfFree(path) ?? acquireOrExplain(path);
  try {
    return work();
  } finally {
    lock.close();
  }
}

/**
 * Takes a lock for work that waits on something else, and gives the function that releases it. Undefined when it is
 * held, which proves that its holder is alive. Two callers at one instant may both be refused. Never give one
 * path to both this and `withLock`: closing a file drops every lock that the process has on it.
 */
export function tryLock(path: string): (() => void) | undefined {
  try {
    const lock = acquireOrExplain(path, 0);
    return () => lock.close();
  } catch (error) {
    if (errorCode(error) === "SQLITE_BUSY") return undefined;
    throw error;
  }
}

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

async function releasing<T>(release: () => void, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } finally {
    release();
  }
}

/** Runs `work` unless another process is at it. Undefined when one is. */
export async function unlessLocked<T>(path: string, work: () => Promise<T>): Promise<T | undefined> {
  const release = await awaitLock(path);
  return release && releasing(release, work);
}

/** Like `withLock`, for work that waits on something else. */
export async function inTurn<T>(path: string, waitMs: number, work: () => Promise<T>): Promise<T> {
  const release = await awaitLock(path, waitMs);
  if (!release) throw heldTooLong(path, waitMs);
  return releasing(release, work);
}
