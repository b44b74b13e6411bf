import { delimiter, dirname, isAbsolute, join } from "node:path";
import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";
import { isInside } from "../../system/files.ts";
import type { Environment } from "../../system/host.ts";
import { findProgram, type RunOptions, runProgram } from "../../system/processes.ts";
import { runNow } from "../../system/run-now.ts";
import { oneLine } from "../../text/markdown.ts";
import { type Repository, readGitFile } from "./repository.ts";

const TIMEOUT_MS = 10_000;
const PATHS_PER_CALL = 100;
const MAX_WAIT_MS = 120_000;
const MAX_OUTPUT_BYTES = 8 * 1024 * 1024;

// Git looks inside a submodule by starting itself there, under that submodule's config. `dirty` stops it.
const NO_SUBMODULES = "--ignore-submodules=dirty";

/** The subcommands that are known to be safe, each with the flags that make it so. */
const SAFE_FLAGS = {
  status: [NO_SUBMODULES],
  log: ["--no-ext-diff", "--no-textconv", NO_SUBMODULES, "--no-show-signature", "--encoding=UTF-8"],
  "cat-file": [],
  "diff-index": ["--no-ext-diff", "--no-textconv", NO_SUBMODULES],
  grep: ["--no-textconv", "--no-recurse-submodules", "--no-line-number", "--no-column", "--no-color"],
  "ls-files": [],
  "rev-list": [],
  "rev-parse": [],
  "symbolic-ref": [],
};

const OVERRIDES = [
  "core.fsmonitor=",
  "core.hooksPath=/dev/null",
  "core.alternateRefsCommand=",
  "status.submoduleSummary=false",
  "submodule.recurse=false",
  "diff.submodule=short",
  "diff.autoRefreshIndex=false",
  "format.pretty=medium",
  "gpg.program=",
  "gpg.x509.program=",
  "gpg.ssh.program=",
  "color.ui=false",
  "log.follow=false",
  "safe.bareRepository=explicit",
];

/** These choose the user's own config and installation. Any other `GIT_` variable may be left over from a hook. */
const KEPT_VARIABLE = /^GIT_(?:CONFIG_(?:NOSYSTEM|SYSTEM|GLOBAL|COUNT|KEY_\d+|VALUE_\d+)|EXEC_PATH)$/;

export type GitArguments = [subcommand: keyof typeof SAFE_FLAGS, ...rest: string[]];

export interface GitResult {
  exitCode: number;
  stdout: string;
  stderr: string;
  /** The output passed the limit, and `stdout` is its start. */
  truncated: boolean;
}

/** Relative entries would start at the repository. Its own folders, such as `node_modules/.bin`, come last. */
function searchPath({ workTree }: Repository, env: Environment): string {
  const folders = (env.PATH ?? env.Path ?? "").split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.sort((a, b) => Number(isInside(workTree, a)) - Number(isInside(workTree, b))).join(delimiter);
}

export function findGit(repository: Repository, ctx: Context): string | undefined {
  const PATH = searchPath(repository, ctx.host.env);
  return PATH === "" ? undefined : findProgram("git", { PATH });
}

function gitEnvironment(repository: Repository, env: Environment): Environment {
  const kept = Object.entries(env).filter(([name]) => !/^(?:GIT_|PATH$)/i.test(name) || KEPT_VARIABLE.test(name));
  return {
    ...Object.fromEntries(kept),
    PATH: searchPath(repository, env),
    LC_ALL: "C",
    GIT_CEILING_DIRECTORIES: dirname(repository.workTree),
    GIT_OPTIONAL_LOCKS: "0",
    GIT_NO_LAZY_FETCH: "1",
    // Older releases still try the fetch; this leaves them no transport to do it with.
    GIT_ALLOW_PROTOCOL: "none",
    GIT_TERMINAL_PROMPT: "0",
  };
}

function gitCommand(repository: Repository, words: string[], ctx: Context): string[] {
  const git = findGit(repository, ctx);
  if (!git) throw new Failure("git is not installed", { hint: "Install it, or add its folder to PATH." });
  const overrides = OVERRIDES.flatMap((pair) => ["-c", pair]);
  // The git dir is left for git to find, because naming it would skip git's check of who owns it.
  return [git, "--no-pager", `--work-tree=${repository.workTree}`, ...overrides, ...words];
}

/** The tracked paths, with one character for each byte, for callers that cannot wait. */
export function listIndex(repository: Repository, ctx: Context): string[] {
  const command = gitCommand(repository, ["ls-files", "-z"], ctx);
  const { exitCode, stdout, stderr } = runNow(command, repository.workTree, gitEnvironment(repository, ctx.host.env));
  if (exitCode !== 0) throw gitFailure({ exitCode, stderr });
  return stdout.toString("latin1").split("\0").slice(0, -1);
}

/** A file as a commit has it, for callers that cannot wait. */
export function readBlob(repository: Repository, commit: string, file: string, ctx: Context): Buffer | undefined {
  const command = gitCommand(repository, ["cat-file", "blob", `${commit}:${file}`], ctx);
  const { exitCode, stdout } = runNow(command, repository.workTree, gitEnvironment(repository, ctx.host.env));
  return exitCode === 0 ? stdout : undefined;
}

export async function spawnGit(
  repository: Repository,
  words: string[],
  ctx: Context,
  timeoutMs: number = TIMEOUT_MS,
  more: Pick<RunOptions, "stdin" | "mustFinish"> = {},
): Promise<GitResult> {
  const { ending, exitCode, stdout, stderr } = await runProgram(gitCommand(repository, words, ctx), {
    cwd: repository.workTree,
    env: gitEnvironment(repository, ctx.host.env),
    timeoutMs,
    maxBytes: MAX_OUTPUT_BYTES,
    ...more,
  });
  if (ending === "timeout") {
    throw new Failure(`git took more than ${timeoutMs / 1000} s`, { hint: "Run `git status` to see what is slow." });
  }
  const truncated = ending === "overflow";
  return { exitCode: truncated ? 0 : exitCode, stdout: stdout.toString(), stderr: stderr.toString(), truncated };
}

/** Few enough at a time for any command line. */
export function batches(paths: readonly string[]): string[][] {
  const count = Math.ceil(paths.length / PATHS_PER_CALL);
  return Array.from({ length: count }, (_, at) => paths.slice(at * PATHS_PER_CALL, (at + 1) * PATHS_PER_CALL));
}

export function gitFailure({ stderr, exitCode }: Pick<GitResult, "stderr" | "exitCode">): Failure {
  const cause = /^(?:fatal|error): (.*)/m.exec(stderr)?.[1] ?? `exit code ${exitCode}`;
  return new Failure(`git stopped: ${oneLine(cause, 200).replace(/\.$/, "")}`, {
    hint: "Run `git status` there for git's own advice.",
  });
}

/** The whole output of a command that must succeed. */
export function succeeded(result: GitResult): string {
  if (result.exitCode !== 0 || result.truncated) throw gitFailure(result);
  return result.stdout;
}

function mayDefineFilters({ commonDir, gitDir }: Repository): boolean {
  return [join(commonDir, "config"), join(gitDir, "config.worktree")].some((path) => {
    const text = readGitFile(path);
    return text === undefined || /filter|include|lfs/i.test(text);
  });
}

interface ConfigKey {
  key: string;
  /** Set by the repository, as against the user or the system. */
  isLocal: boolean;
}

export async function readConfigKeys(repository: Repository, ctx: Context): Promise<ConfigKey[]> {
  const listing = await spawnGit(repository, ["config", "--list", "--name-only", "--show-scope", "-z"], ctx);
  return Array.from(succeeded(listing).matchAll(/([^\0]*)\0([^\0]*)\0/g), ([, scope, key = ""]) => ({
    key,
    isLocal: scope !== "system" && scope !== "global",
  }));
}

/** The filters, as `filter.NAME`, through which the repository's config could run a program. */
export function localFilters(keys: readonly ConfigKey[]): Set<string> {
  const filters = new Set<string>();
  for (const { key, isLocal } of keys) {
    if (!isLocal) continue;
    if (key.startsWith("filter.")) filters.add(key.slice(0, key.lastIndexOf(".")));
    // The user's own git-lfs would run the programs that these keys name.
    if (/^lfs\.(?:extension|customtransfer)\./i.test(key)) filters.add("filter.lfs");
  }
  return filters;
}

/** Git has no switch for all filters, so each one that the repository defines is emptied by name. */
export function filterOverrides(keys: readonly ConfigKey[]): string[] {
  const filters = localFilters(keys);
  if ([...filters].some((filter) => /[=\ufffd]/.test(filter))) {
    throw new Failure("the repository's git config has a filter whose name keeps it from being turned off", {
      hint: "Rename the filter without `=`, in UTF-8.",
    });
  }
  return [...filters].flatMap((filter) =>
    ["clean=", "smudge=", "process=", "required=false"].flatMap((setting) => ["-c", `${filter}.${setting}`]),
  );
}

/** Runs a read-only git command at the top of the work tree, and no program that the repository's config names. */
export async function runGit(repository: Repository, args: GitArguments, ctx: Context): Promise<GitResult> {
  const [subcommand, ...rest] = args;
  const mayFilter = subcommand === "status" && mayDefineFilters(repository);
  const filters = mayFilter ? filterOverrides(await readConfigKeys(repository, ctx)) : [];
  return spawnGit(repository, [...filters, subcommand, ...SAFE_FLAGS[subcommand], ...rest], ctx);
}

/** The output of a read-only command, for callers that cannot wait. Undefined when git is absent, fails or is too slow. */
export function askGit(
  repository: Repository,
  [subcommand, ...rest]: GitArguments,
  ctx: Context,
  timeoutMs: number = Number.POSITIVE_INFINITY,
): string | undefined {
  if (!findGit(repository, ctx)) return undefined;
  const command = gitCommand(repository, [subcommand, ...SAFE_FLAGS[subcommand], ...rest], ctx);
  const env = gitEnvironment(repository, ctx.host.env);
  const { exitCode, stdout } = runNow(command, repository.workTree, env, Math.ceil(Math.min(timeoutMs, MAX_WAIT_MS)));
  // `grep` says with 1 that it found nothing.
  return exitCode === 0 || (exitCode === 1 && subcommand === "grep") ? stdout.toString() : undefined;
}
