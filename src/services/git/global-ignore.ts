import { join, resolve } from "node:path";
import type { Context } from "../../core/context.ts";
import { type Repository, readGitFile } from "./repository.ts";

/** The person's own ignore file, which counts in every repository. It may not exist. */
export async function globalIgnoreFile(repository: Repository, ctx: Context): Promise<string> {
  const { XDG_CONFIG_HOME, GIT_CONFIG_GLOBAL, GIT_CONFIG_SYSTEM, GIT_CONFIG_COUNT } = ctx.host.env;
  const folder = join(XDG_CONFIG_HOME || join(ctx.home, ".config"), "git");
  const configs = [
    GIT_CONFIG_SYSTEM || "/etc/gitconfig",
    GIT_CONFIG_GLOBAL || join(ctx.home, ".gitconfig"),
    join(folder, "config"),
    join(repository.commonDir, "config"),
    join(repository.gitDir, "config.worktree"),
  ];
  // Starting git costs more than a listing does, so it is asked only when a config could name another file.
  if (GIT_CONFIG_COUNT || configs.some((path) => /excludesfile|\[include/i.test(readGitFile(path) ?? ""))) {
    const { findGit, spawnGit } = await import("./run-git.ts");
    const words = ["config", "--path", "--get", "core.excludesFile"];
    const answer = findGit(repository, ctx) ? await spawnGit(repository, words, ctx) : undefined;
    if (answer?.exitCode === 0) return resolve(repository.workTree, answer.stdout.trimEnd());
  }
  return join(folder, "ignore");
}
