import { join } from "node:path";
import { realPath } from "./files.ts";
import type { Environment } from "./host.ts";
import { findProgram } from "./processes.ts";

/** The words that start this Perseus from anywhere. A link on PATH comes first, because it outlives an upgrade. */
export function ownCommand(env: Environment): string[] {
  const ownFile = (name: string): string => join(import.meta.dir, "../..", name);
  // Run from source, Bun would otherwise load the working folder's .env and bunfig.toml.
  if (!Bun.isStandaloneExecutable)
    return [process.execPath, "--no-env-file", `--config=${ownFile("bunfig.toml")}`, ownFile("src/main.ts")];
  const onPath = findProgram("perseus", env);
  return [onPath && realPath(onPath) === realPath(process.execPath) ? onPath : process.execPath];
}
