import { cLibraryPath } from "./c-library.ts";

const ANY_CHILD = -1;
const WNOHANG = 1;

let collectOne: (() => number) | undefined;

/** Bun waits only for the children that it started, so this calls the C library that is already loaded. */
function loadCollector(): () => number {
  try {
    const { dlopen } = require("bun:ffi") as typeof import("bun:ffi");
    const { symbols } = dlopen(cLibraryPath(), { waitpid: { args: ["i32", "ptr", "i32"], returns: "i32" } });
    return () => symbols.waitpid(ANY_CHILD, null, WNOHANG);
  } catch {
    return () => 0;
  }
}

/**
 * A container's first process inherits every orphan, and each stays a zombie until collected.
 * Call this only while no program of ours is running, or it could take that one's exit code.
 */
export function reapOrphans(): void {
  if (process.pid !== 1 || process.platform !== "linux") return;
  collectOne ??= loadCollector();
  while (collectOne() > 0);
}
