import type { Context } from "../../core/context.ts";
import { withProgress } from "../../core/terminal.ts";
import { fileFacts } from "../../system/files.ts";

const BYTES_PER_COLLECTION = 2 * 1024 * 1024;

/** Yields paths with a progress display, and collects garbage as it goes: a note leaves many times its size behind. */
export function* paced(paths: readonly string[], label: string, ctx: Context): Generator<string> {
  let uncollected = 0;
  for (const path of withProgress(paths, label, ctx.host)) {
    yield path;
    uncollected += fileFacts(path)?.size ?? 0;
    if (uncollected < BYTES_PER_COLLECTION) continue;
    Bun.gc(true);
    uncollected = 0;
  }
}
