import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { decodeText } from "../../text/decode.ts";
import { isCommitId, type Repository, readGitFile } from "./repository.ts";

const MAX_STASHES = 10;

/** A file's text in each of the latest stashes, newest first. Git is started only when there is a stash. */
export function* stashedTexts(repository: Repository, file: string, ctx: Context): Generator<string> {
  const lines = readGitFile(join(repository.commonDir, "logs", "refs", "stash"))?.split("\n") ?? [];
  const stashes = lines.map((line) => line.split(" ", 2)[1] ?? "").filter(isCommitId);
  for (const stash of stashes.slice(-MAX_STASHES).reverse()) {
    const { readBlob } = require("./run-git.ts") as typeof import("./run-git.ts");
    // A stash keeps untracked files in its third parent.
    const bytes = readBlob(repository, stash, file, ctx) ?? readBlob(repository, `${stash}^3`, file, ctx);
    if (bytes) yield decodeText(bytes);
  }
}
