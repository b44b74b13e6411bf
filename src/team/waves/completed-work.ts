// Where the code of completed tasks is: on the person's branch, on a branch of its own, or not in this clone.
import type { Context } from "../../core/context.ts";
import { listBranches } from "../../services/git/branch-work.ts";
import { History } from "../../services/git/history.ts";
import { isCommitId } from "../../services/git/repository.ts";
import { exists } from "../../system/files.ts";
import { type Task, taskIndex } from "../tasks/store.ts";
import { landedOf, runResultOf } from "../tasks/task-keys.ts";
import { BRANCH_PREFIX, HOLDER, placesOf, type RunPlaces, subjectOf } from "./store.ts";

/** `copied` work has landed by a squash or a rebase, so git does not know that its commit has. `none` left no code. */
export type Standing = "merged" | "copied" | "unlanded" | "missing" | "none";

/** The subject of the commit that tells git of copied work. */
export const COPIED_WORK_SUBJECT = "Note the work that was landed by a squash";

export interface Unlanded {
  task: Task;
  /** Its branch, or its id where only the commit is here. */
  name: string;
  commit: string;
}

export interface Needs {
  /** Each comes after those that it depends on. */
  unlanded: Unlanded[];
  /** The commits of copied work. Merging what was built on them brings their changes back, unless git is told of them. */
  copied: string[];
  missing: Task[];
}

export class CompletedWork {
  readonly history: History;
  readonly find: (name: string) => Task[];
  private readonly standings = new Map<Task, Promise<Standing>>();
  private dependants: Map<Task, Task[]> | undefined;

  static async read(board: readonly Task[], site: RunPlaces, ctx: Context): Promise<CompletedWork> {
    return new CompletedWork(board, await listBranches(site.repository, BRANCH_PREFIX, ctx), site, ctx);
  }

  private constructor(
    private readonly board: readonly Task[],
    readonly branches: ReadonlyMap<string, string>,
    private readonly site: RunPlaces,
    private readonly ctx: Context,
  ) {
    this.history = new History(site.repository, ctx);
    this.find = taskIndex(board);
  }

  dependenciesOf(task: Task): Task[] {
    return [...new Set(task.dependsOn.flatMap(this.find))];
  }

  /** The tip of the branch that a run made for the task. */
  tipOf(task: Task): string | undefined {
    const { branch, record } = placesOf(task, this.site);
    return this.branches.has(branch) && exists(record) ? this.branches.get(branch) : undefined;
  }

  commitOf(task: Task): string | undefined {
    const { commit = "" } = runResultOf(task);
    return this.tipOf(task) ?? (isCommitId(commit) ? commit : undefined);
  }

  standing(task: Task): Promise<Standing> {
    return this.standings.getOrInsertComputed(task, () => this.locate(task));
  }

  private async locate(task: Task): Promise<Standing> {
    const { history, site } = this;
    const [tip, commit, landed, recorded] = [this.tipOf(task), this.commitOf(task), landedOf(task), runResultOf(task)];
    // The first release recorded nothing but its claim.
    if (!commit && (recorded.diff || task.claimedBy !== HOLDER)) return "none";
    const fork = commit && (await history.mergeBase(commit, site.base));
    if (commit && fork === commit) return "merged";
    if (fork === site.base) return "unlanded";
    const asLanded = fork ? "copied" : "merged";
    const hasGrown = tip !== undefined && recorded.commit !== undefined && tip !== recorded.commit;
    if (landed && !hasGrown && (!isCommitId(landed) || (await history.isAncestor(landed, site.base)))) return asLanded;
    // A subject is weak proof, so it never costs a branch.
    const names = [commit, !tip && subjectOf(task, this.ctx)].filter((name) => typeof name === "string");
    if (await history.mentions(site.base, fork, names, site.board)) return asLanded;
    if (!commit || !fork) return "missing";
    const isCopied = (await history.repeats(site.base, fork, commit)) || (await this.cameWithDependant(task, commit));
    return isCopied ? "copied" : "unlanded";
  }

  /** A squash of the last branch of a chain shows only what the whole chain did. */
  private async cameWithDependant(task: Task, commit: string): Promise<boolean> {
    if (!this.dependants) {
      this.dependants = new Map();
      for (const each of this.board.filter(({ status }) => status === "completed"))
        for (const needed of this.dependenciesOf(each)) this.dependants.getOrInsert(needed, []).push(each);
    }
    const later = new Set(this.dependants.get(task));
    for (const dependant of later) {
      const theirs = this.commitOf(dependant);
      if (!theirs || theirs === commit) for (const next of this.dependants.get(dependant) ?? []) later.add(next);
      else if ((await this.history.isAncestor(commit, theirs)) && (await this.standing(dependant)) === "copied")
        return true;
    }
    return false;
  }

  /** What the person's branch lacks of these tasks and of all that they depend on. */
  async needs(tasks: readonly Task[]): Promise<Needs> {
    const needs: Needs = { unlanded: [], copied: [], missing: [] };
    const seen = new Set<Task>();
    // Work that a run did holds its dependencies' code, and a person who completed a task has seen to theirs.
    const visit = async (task: Task, isVouched: boolean): Promise<void> => {
      if (seen.has(task) || task.status !== "completed") return;
      seen.add(task);
      const [standing, commit] = [await this.standing(task), this.commitOf(task) as string];
      if (standing === "copied") needs.copied.push(commit);
      if (standing === "missing" && !isVouched) needs.missing.push(task);
      if (standing !== "unlanded" && standing !== "none") return;
      const vouches = isVouched || standing === "unlanded" || !runResultOf(task).diff;
      for (const earlier of this.dependenciesOf(task)) await visit(earlier, vouches);
      const name = this.tipOf(task) ? placesOf(task, this.site).branch : task.id;
      if (standing === "unlanded") needs.unlanded.push({ task, name, commit });
    };
    for (const task of tasks) await visit(task, false);
    return needs;
  }

  /** Those of the commits that one of the tips holds. */
  async heldBy(commits: readonly string[], tips: readonly string[]): Promise<string[]> {
    const held = new Set<string>();
    for (const commit of commits)
      for (const tip of tips) if (!held.has(commit) && (await this.history.isAncestor(commit, tip))) held.add(commit);
    return [...held];
  }
}

export function missingReason({ id }: Task): string {
  return `the code of ${id} is not in this clone. Fetch its branch or have it landed; if it is here after all, set \`landed: true\` in its file`;
}
