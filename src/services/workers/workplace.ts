// A worktree in which a worker's result becomes a commit, and is checked.
import { dirname, join, relative } from "node:path";
import type { Context } from "../../core/context.ts";
import { isTexts, StoredJson } from "../../core/stored-json.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { copyEntry } from "../../system/copy.ts";
import { Failure } from "../../system/failure.ts";
import { isInside, realPath } from "../../system/files.ts";
import type { Environment } from "../../system/host.ts";
import { makeFolder, removeFile } from "../../system/writes.ts";
import { addWorktree, BranchWork, repairWorktree } from "../git/branch-work.ts";
import { type Repository, unfinishedOperations } from "../git/repository.ts";
import { isStranded, worktreeAt } from "../git/worktrees.ts";
import { WORKER } from "./settings.ts";
import { runCommand, type WorkResult } from "./store.ts";

const INCLUDE_FILE = ".worktreeinclude";
const MAX_INCLUDE_BYTES = 16 * 1024;

/** What is in the worktree and is no part of the work. The record goes with the worktree. */
interface Furnishings {
  /** The included files, and those that the set-up made and git does not ignore. They are never committed. */
  files: string[];
  /** The other files and folders that the set-up and the checks made. */
  leavings: string[];
}

export const FURNISHINGS = new StoredJson<Furnishings>({
  version: 1,
  shape: { files: isTexts, leavings: isTexts },
  remedy: "Remove the worktree with `git worktree remove --force`.",
});

export interface WorkplaceSite {
  /** Without one, the worktree's head is detached. */
  branch?: string;
  worktree: string;
  /** Takes the output of the set-up and the check. */
  log: string;
  env?: Environment;
}

const includedByContext = new WeakMap<Context, Promise<string[]>>();

export class Workplace {
  /** The workspace's counterpart in the worktree, where commands run. */
  readonly folder: string;

  constructor(
    private readonly repository: Repository,
    private readonly site: WorkplaceSite,
    private readonly ctx: Context,
  ) {
    this.folder = join(site.worktree, relative(repository.workTree, ctx.workspace));
  }

  private tree(): Repository {
    const { worktree } = this.site;
    const tree = worktreeAt(worktree, this.repository, this.ctx);
    if (tree && tree.gitDir !== tree.commonDir && tree.gitDir !== this.repository.gitDir) return tree;
    throw new Failure(`${worktree} is no longer a worktree of its own`, { hint: "Save what it holds, and remove it." });
  }

  private get recordPath(): string {
    return join(this.tree().gitDir, "perseus-furnishings.json");
  }

  private get furnishings(): Furnishings {
    return FURNISHINGS.read(this.recordPath) ?? { files: [], leavings: [] };
  }

  private remember(kind: keyof Furnishings, paths: readonly string[]): void {
    if (paths.length === 0) return;
    const known = this.furnishings;
    FURNISHINGS.write(this.recordPath, { ...known, [kind]: [...new Set([...known[kind], ...paths])] });
  }

  /** Git as it is configured there now, so open it again after another program has run. */
  async open(): Promise<BranchWork> {
    const { worktree, branch } = this.site;
    if (isStranded(worktree)) await repairWorktree(this.repository, worktree, this.ctx);
    const tree = this.tree();
    const [operation] = unfinishedOperations(tree);
    if (operation)
      throw new Failure(`a ${operation.name} is unfinished in ${worktree}`, { hint: "Finish or abort it there." });
    return new BranchWork(tree, branch, this.ctx);
  }

  /** Makes the worktree. `start` is the commit for a new branch; leave it out for a branch that exists. */
  async create(start: string | undefined): Promise<BranchWork> {
    makeFolder(dirname(this.site.worktree), { private: true });
    await addWorktree(this.repository, this.site.worktree, this.site.branch, start, this.ctx);
    const work = await this.open();
    await work.checkOut();
    return work;
  }

  /** The person's untracked files that `.worktreeinclude` lists, and that the worktree can take. */
  private async included(): Promise<string[]> {
    const { repository, ctx } = this;
    const { worktree } = this.site;
    const lines = readTextIfPresent(join(repository.workTree, INCLUDE_FILE), MAX_INCLUDE_BYTES)?.split("\n") ?? [];
    const patterns = lines
      .filter((line) => /^[^#]/.test(line) && line.trim())
      .map((line) => `--exclude=${line.trimEnd()}`);
    if (patterns.length === 0) return [];
    // This walks the person's ignored folders too, so it is done once.
    const find = (): Promise<string[]> =>
      new BranchWork(repository, undefined, ctx).untracked("--ignored", ...patterns);
    const files = await includedByContext.getOrInsertComputed(ctx, find);
    const tracked = new Set(await (await this.open()).listFiles("--cached", "--ignored", ...patterns));
    // A link on the branch must not lead a copy out of the worktree.
    const staysInside = (file: string): boolean => isInside(worktree, realPath(dirname(join(worktree, file))));
    return files.filter((file) => !file.endsWith("/") && !tracked.has(file) && staysInside(file));
  }

  private run(setting: typeof WORKER.check): Promise<WorkResult> {
    makeFolder(this.folder);
    return runCommand(setting, { folder: this.folder, logPath: this.site.log, env: this.site.env }, this.ctx);
  }

  /** Copies the included files in and runs `worker.setup`. Call it while all work is committed. It throws when that fails. */
  async furnish(): Promise<void> {
    const { worktree, log } = this.site;
    makeFolder(this.folder);
    const files = await this.included();
    this.remember("files", files);
    for (const file of files) {
      removeFile(join(worktree, file));
      copyEntry(join(this.repository.workTree, file), join(worktree, file));
    }
    if (this.ctx.setting(WORKER.setup).length === 0) return;
    const before = new Set(await (await this.open()).untracked("--directory"));
    const { failure, lastWords } = await this.run(WORKER.setup);
    const work = await this.open();
    await work.checkOut();
    const [made] = await Promise.all([work.untracked("--exclude-standard"), this.noteLeavings(work, before)]);
    this.remember("files", made);
    if (failure) throw new Failure(`${failure}${lastWords}`, { hint: `See ${log}.` });
  }

  private async noteLeavings(work: BranchWork, before: ReadonlySet<string>): Promise<void> {
    const fresh = (await work.untracked("--directory")).filter((path) => !before.has(path));
    this.remember("leavings", fresh);
  }

  /** Commits what is there, without the furnishings. `since` is the commit at which the worker began. */
  async commit(message: string, since?: string): Promise<BranchWork> {
    const work = await this.open();
    work.clearLocks();
    await work.commitAll(message, { paths: new Set(this.furnishings.files), since });
    return work;
  }

  /** Runs something that is to judge the committed work, and takes back whatever it changed. */
  async inspect<T>(judge: () => Promise<T>): Promise<T> {
    const start = await this.open();
    const [commit, before] = await Promise.all([start.tip(), start.untracked("--directory")]);
    const verdict = await judge();
    await this.noteLeavings(await this.restore(commit), new Set(before));
    return verdict;
  }

  /** Puts the worktree back to a commit. Ignored files and the furnishings stay. */
  async restore(commit: string): Promise<BranchWork> {
    const work = await this.open();
    work.clearLocks();
    await work.checkOut(commit);
    const furnished = new Set(this.furnishings.files);
    for (const file of await work.untracked("--exclude-standard"))
      if (!furnished.has(file) && !file.endsWith("/")) removeFile(join(this.site.worktree, file));
    return work;
  }

  get hasCheck(): boolean {
    return this.ctx.setting(WORKER.check).length > 0;
  }

  /** Runs `worker.check` on the committed work. Undefined when none is set. */
  async check(): Promise<WorkResult | undefined> {
    return this.hasCheck ? this.inspect(() => this.run(WORKER.check)) : undefined;
  }

  /** Removes the worktree, unless it holds uncommitted work. With `sparesIgnored`, ignored files of unknown origin count as work. */
  async remove({ sparesIgnored }: { sparesIgnored: boolean }): Promise<boolean> {
    const work = await this.open();
    const { files, leavings } = this.furnishings;
    const known = new Set([...files, ...leavings]);
    const isKnown = (path: string): boolean =>
      known.has(path) || (path.endsWith("/") && files.some((file) => file.startsWith(path)));
    const [others, isEdited] = await Promise.all([
      work.untracked(...(sparesIgnored ? ["--directory", "--no-empty-directory"] : ["--exclude-standard"])),
      work.hasEdits(),
    ]);
    return !isEdited && others.every(isKnown) && work.remove(this.repository);
  }
}
