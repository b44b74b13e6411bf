import { cFunctions } from "./c-library.ts";

const ANY_CHILD = -1;
const WNOHANG = 1;

let collectOne: (() => number) | undefined;

/** Bun waits only for the children that it started, so this calls the C library that is already loaded. */
function loadCollector(): () => number {
  try {
    const { waitpid } = cFunctions({ waitpid: { args: ["i32", "ptr", "i32"], returns: "i32" } });
    return () => waitpid(ANY_CHILD, null, WNOHANG);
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

/**
 * Has a process group ended should this process die, even by SIGKILL. Gives the function that calls that off.
 * A shell waits on a pipe that only we hold, and the system closes it when we are gone.
 */
export function tetherGroup(group: number): () => Promise<unknown> {
  if (process.platform === "win32") return async () => {};
  try {
    const keeper = Bun.spawn(["/bin/sh", "-c", `read -r line; kill -s KILL -- -${group}`], {
      cwd: "/",
      env: {},
      stdio: ["pipe", "ignore", "ignore"],
      detached: true,
    });
    return () => {
      keeper.kill("SIGKILL");
      return keeper.exited;
    };
  } catch {
    // A bare container has no shell. The work goes on without a tether.
    return async () => {};
  }
}
