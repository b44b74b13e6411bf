import type { Environment } from "./host.ts";

const TIMEOUT_MS = 5000;

/** Whether git tracks anything at a name in a work tree, for callers that cannot wait. True when git cannot say. */
export function mayBeTracked(name: string, workTree: string, env: Environment): boolean {
  try {
    const git = ["git", "-c", "core.fsmonitor=false", "--literal-pathspecs", "ls-files", "--", name];
    const { exitCode, stdout } = Bun.spawnSync(git, { cwd: workTree, env, timeout: TIMEOUT_MS, stderr: "ignore" });
    return exitCode !== 0 || stdout.length > 0;
  } catch {
    return true;
  }
}
