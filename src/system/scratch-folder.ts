import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { tryTo } from "./failure.ts";

const HUNG_UP = 129;

/** Lends `work` a private folder, which goes when the work ends, the process exits or its terminal closes. */
export async function withScratchFolder<T>(prefix: string, work: (folder: string) => Promise<T>): Promise<T> {
  const folder = tryTo("make a folder in", tmpdir(), () => mkdtempSync(join(tmpdir(), prefix)));
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  const hangUp = (): void => process.exit(HUNG_UP);
  process.on("exit", remove).on("SIGHUP", hangUp);
  try {
    return await work(folder);
  } finally {
    process.removeListener("exit", remove).removeListener("SIGHUP", hangUp);
    remove();
  }
}
