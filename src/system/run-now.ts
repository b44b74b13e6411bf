import type { Environment } from "./host.ts";

const TIMEOUT_MS = 5000;

interface Result {
  exitCode: number;
  stdout: Buffer;
  stderr: string;
}

/** Runs a quick program for a caller that cannot wait. One that does not start, or end in time, has exit code -1. */
export function runNow(command: string[], cwd: string, env: Environment, timeout: number = TIMEOUT_MS): Result {
  try {
    const { exitCode, stdout, stderr, exitedDueToTimeout } = Bun.spawnSync(command, { cwd, env, timeout });
    if (exitedDueToTimeout) throw new Error(`it took more than ${timeout / 1000} s`);
    return { exitCode: exitCode ?? -1, stdout, stderr: stderr.toString() };
  } catch (error) {
    return { exitCode: -1, stdout: Buffer.alloc(0), stderr: `error: ${(error as Error).message}` };
  }
}
