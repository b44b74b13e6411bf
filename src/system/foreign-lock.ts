// The lock that Python programs take on a file: `fcntl.flock`, or on Windows `msvcrt.locking` of its first byte.
import { dlopen } from "bun:ffi";
import { closeSync, openSync } from "node:fs";
import { dirname } from "node:path";
import { cFunctions } from "./c-library.ts";
import { Failure, tryTo } from "./failure.ts";
import { makeFolder } from "./writes.ts";

const WAIT_MS = 10_000;
const RETRY_MS = 25;
const EXCLUSIVE_WITHOUT_WAITING = 2 | 4;
const READ_WRITE_ACCESS = 0xc000_0000;
const SHARE_READ_WRITE = 3;
const OPEN_ALWAYS = 4;

interface LockFile {
  tryLock(): boolean;
  /** Releases the lock too. */
  close(): void;
}

function openOnUnix(path: string): LockFile {
  const { flock } = cFunctions({ flock: { args: ["i32", "i32"], returns: "i32" } });
  const descriptor = openSync(path, "a", 0o600);
  return { tryLock: () => flock(descriptor, EXCLUSIVE_WITHOUT_WAITING) === 0, close: () => closeSync(descriptor) };
}

function openOnWindows(path: string): LockFile {
  const { CreateFileW, LockFile, CloseHandle } = dlopen("kernel32.dll", {
    CreateFileW: { args: ["ptr", "u32", "u32", "ptr", "u32", "u32", "ptr"], returns: "i64" },
    LockFile: { args: ["i64", "u32", "u32", "u32", "u32"], returns: "i32" },
    CloseHandle: { args: ["i64"], returns: "i32" },
  }).symbols;
  const name = Buffer.from(`${path}\0`, "utf16le");
  const handle = CreateFileW(name, READ_WRITE_ACCESS, SHARE_READ_WRITE, null, OPEN_ALWAYS, 0, null);
  if (handle === -1n) throw new Error("it cannot be opened");
  return { tryLock: () => LockFile(handle, 0, 0, 1, 0) !== 0, close: () => void CloseHandle(handle) };
}

/** Runs `work` while holding another program's lock file. */
export function withForeignLock<T>(path: string, work: () => T, waitMs: number = WAIT_MS): T {
  makeFolder(dirname(path), { private: true });
  const file = tryTo("lock", path, () => (process.platform === "win32" ? openOnWindows(path) : openOnUnix(path)));
  try {
    for (const deadline = performance.now() + waitMs; !file.tryLock(); Bun.sleepSync(RETRY_MS)) {
      if (performance.now() > deadline)
        throw new Failure(`another program has held ${path} for ${waitMs / 1000} s`, {
          hint: "Try again when it is done.",
        });
    }
    return work();
  } finally {
    file.close();
  }
}
