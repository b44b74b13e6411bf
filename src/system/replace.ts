import { appendFileSync, closeSync, cpSync, openSync, readFileSync, renameSync, rmSync, statfsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { cFunctions } from "./c-library.ts";
import { errorCode, Failure, systemFailure, tryTo } from "./failure.ts";
import { fileFacts, isMissing } from "./files.ts";
import { discard, makeFolder, moveFile, stage, type WriteOptions } from "./writes.ts";

// Editors and shells take none of our locks, so a file can change between our reading it and our rename.
// These functions look again just before the rename, and afterwards at the file that the rename displaced.

/** `refused`: the file had changed, and is untouched. `late` is a rewrite that the rename displaced. */
export type Replacement = "replaced" | "refused" | { late: Uint8Array };

const WRITER_WAIT_MS = 1000;
const [F_SETSIG, F_SETLEASE, F_RDLCK, F_UNLCK, SIGURG, EAGAIN] = [10, 1024, 0, 2, 23, 11];
// NFS, CIFS and SMB2 refuse a lease whenever their server has granted none.
const NETWORK_DISKS = [0x6969, 0xff534d42, 0xfe534d42];
const [AT_FDCWD, RENAME_EXCHANGE] = [-100, 2];
// Called by number, because musl has no function for it.
const RENAMEAT2: Partial<Record<string, number>> = { x64: 316, arm64: 276 };

const CALLS = {
  fcntl: { args: ["i32", "i32", "i32"], returns: "i32" },
  syscall: { args: ["i64", "i64", "ptr", "i64", "ptr", "i64"], returns: "i32" },
  __errno_location: { args: [], returns: "ptr" },
} as const;

let calls: ReturnType<typeof cFunctions<typeof CALLS>> | undefined;

function linux(): typeof calls {
  if (process.platform === "linux") calls ??= cFunctions(CALLS);
  return calls;
}

/** Linux refuses a read lease on a file that is open for writing. Other systems cannot tell. */
function hasWriter(descriptor: number): boolean {
  const library = linux();
  if (!library) return false;
  const { read } = require("bun:ffi") as typeof import("bun:ffi");
  const errno = library.__errno_location();
  // A writer that arrives during the lease would otherwise end us with SIGIO. SIGURG is ignored.
  library.fcntl(descriptor, F_SETSIG, SIGURG);
  if (library.fcntl(descriptor, F_SETLEASE, F_RDLCK) !== 0) return errno !== null && read.i32(errno) === EAGAIN;
  library.fcntl(descriptor, F_SETLEASE, F_UNLCK);
  return false;
}

/** Reads and closes a file in `folder`, after a wait for the programs that are writing to it. */
function readSettled(descriptor: number, folder: string): { bytes: Buffer; isStillOpen: boolean } {
  try {
    let isStillOpen = hasWriter(descriptor) && !NETWORK_DISKS.includes(statfsSync(folder).type >>> 0);
    for (let waited = 0; isStillOpen && waited < WRITER_WAIT_MS; waited++) {
      Bun.sleepSync(1);
      isStillOpen = hasWriter(descriptor);
    }
    return { bytes: readFileSync(descriptor), isStillOpen };
  } finally {
    closeSync(descriptor);
  }
}

function exchange(first: string, second: string): boolean {
  const number = RENAMEAT2[process.arch];
  const [from, to] = [Buffer.from(`${first}\0`), Buffer.from(`${second}\0`)];
  return number !== undefined && linux()?.syscall(number, AT_FDCWD, from, AT_FDCWD, to, RENAME_EXCHANGE) === 0;
}

/** Gives what the displaced file finally held. Windows cannot say, but refuses the rename while it is open. */
function swapIn(temporary: string, path: string): Buffer | undefined {
  if (exchange(temporary, path)) return readSettled(openSync(temporary, "r"), dirname(path)).bytes;
  const descriptor = process.platform === "win32" ? undefined : openSync(path, "r");
  try {
    moveFile(temporary, path);
  } catch (error) {
    if (descriptor !== undefined) closeSync(descriptor);
    throw error;
  }
  return descriptor === undefined ? undefined : readSettled(descriptor, dirname(path)).bytes;
}

/** What was added at the end, which may be nothing. Undefined when it changed in any other way. */
function appendedTo(earlier: Uint8Array, now: Buffer): Buffer | undefined {
  return now.subarray(0, earlier.length).equals(earlier) ? now.subarray(earlier.length) : undefined;
}

/** Replaces a file that holds `expected`. Text appended to it meanwhile goes to the end of the new one. */
export function replaceUnlessChanged(
  path: string,
  expected: Uint8Array,
  content: Uint8Array,
  options: WriteOptions = {},
): Replacement {
  const temporary = stage(path, content, options);
  try {
    const { bytes: seen, isStillOpen } = readSettled(openSync(path, "r"), dirname(path));
    if (isStillOpen) {
      throw new Failure(`another program has ${path} open for writing, so it was left alone`, {
        hint: "Try again when that program is done.",
      });
    }
    const early = appendedTo(expected, seen);
    // A file that was empty was caught in the middle of being saved.
    if (!early || (expected.length === 0 && early.length > 0)) return "refused";
    if (early.length > 0) appendFileSync(temporary, early);
    const displaced = swapIn(temporary, path) ?? seen;
    const late = appendedTo(seen, displaced);
    if (!late) return { late: displaced };
    if (late.length > 0) appendFileSync(path, late);
    return "replaced";
  } catch (error) {
    if (isMissing(error)) return "refused";
    throw systemFailure("write", path, error);
  } finally {
    discard(temporary);
  }
}

/** Such as `/dev/null` or a pipe, which takes text and cannot be read back or replaced. */
export function isStream(path: string): boolean {
  if (process.platform === "win32") return basename(path).toLowerCase() === "nul";
  // These name a descriptor, even when the shell has pointed it at a file.
  if (/^\/dev\/(?:stderr|fd\/\d+)$/.test(path)) return true;
  const facts = fileFacts(path);
  return facts !== undefined && (facts.isCharacterDevice() || facts.isFIFO());
}

export function writeToStream(path: string, text: string): void {
  if (process.platform !== "win32") tryTo("write", path, () => appendFileSync(path, text));
}

/** Moves a file, a folder or a link as it is, to another disk if need be. */
export function moveAnywhere(from: string, to: string, options: WriteOptions = {}): void {
  makeFolder(dirname(to), options);
  tryTo("move", from, () => {
    try {
      renameSync(from, to);
    } catch (error) {
      if (errorCode(error) !== "EXDEV") throw error;
      cpSync(from, to, { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
      rmSync(from, { recursive: true });
    }
  });
}
