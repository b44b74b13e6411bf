// Takes one task from its worker, through the check and the review, to a result.
import type { Context } from "../../core/context.ts";
import { History } from "../../services/git/history.ts";
import { readAgent, type WorkerAgent } from "../../services/workers/agents.ts";
import { isRefusal, readReply } from "../../services/workers/reply.ts";
import { WORKER } from "../../services/workers/settings.ts";
import { runWorker, type WorkerMode, type WorkResult } from "../../services/workers/store.ts";
import { Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { isRunning } from "../../system/writes.ts";
import { oneLine } from "../../text/markdown.ts";
import type { Task } from "../tasks/store.ts";
import { agentOf, changesNothing, type RunResult } from "../tasks/task-keys.ts";
import { type Briefing, MAX_DIFF_LENGTH, readVerdict, reviewPrompt, workPrompt } from "./prompts.ts";
import { diffSummary, outputEnd, UNCHECKED } from "./report.ts";
import type { RunPlaces } from "./store.ts";
import type { Delivery, TaskBranch } from "./task-branch.ts";

const ORPHAN_POLL_MS = 200;
const MAX_SUMMARY_LENGTH = 600;
const MAX_REASON_LENGTH = 300;
const MAX_OBJECTION_LENGTH = 8000;

/** A reason to send the work back. `details` go to the worker alone. */
interface Objection {
  reason: string;
  details: string;
}

export class Job {
  constructor(
    private readonly task: Task,
    private readonly branch: TaskBranch,
    private readonly site: RunPlaces,
    private readonly say: (news: string) => void,
    private readonly ctx: Context,
  ) {}

  /** The worker succeeded, and the run was killed before it could say so on the board. */
  get isFinished(): boolean {
    const { progress, places } = this.branch;
    return progress?.stage === "finished" && this.task.status === "in_progress" && exists(places.worktree);
  }

  /** Waits for a killed run's worker to end. It is never signalled, since its process id may be another program's by now. */
  private async waitForOrphan(): Promise<void> {
    const { pid, until = 0 } = this.branch.progress?.worker ?? {};
    if (!pid || !isRunning(pid)) return;
    this.say(`waits for process ${pid}, the worker of a killed run`);
    for (; isRunning(pid); await Bun.sleep(ORPHAN_POLL_MS)) {
      if (Date.now() < until) continue;
      throw new Failure(`process ${pid} may be the worker of a killed run, and is past its time limit`, {
        hint: "End it if it is.",
      });
    }
  }

  /** Keeps the objection for the next attempt, which may be another run's. */
  private remember({ reason, details }: Objection): void {
    this.branch.record("working", { objection: `${reason}\n\n${details}`.trim().slice(0, MAX_OBJECTION_LENGTH) });
  }

  private refuse(objection: Objection, hint: string = `See ${this.branch.places.log}.`): Failure {
    this.remember(objection);
    return new Failure(objection.reason.replace(/\.$/, ""), { hint });
  }

  private ask(
    prompt: string,
    mode: WorkerMode,
    agent: WorkerAgent | undefined,
    onStart?: (pid: number) => void,
  ): Promise<WorkResult> {
    const { task, branch, ctx } = this;
    const env = { PERSEUS_TASK_ID: task.id, KERYX_TASK_ID: task.id };
    const errand = { folder: branch.workplace.folder, logPath: branch.places.log, env, onStart };
    return runWorker({ ...errand, prompt: ctx.redact(prompt), mode, agent }, ctx);
  }

  /** One run of the worker, from the commit `began`. It throws unless the worker says that it has finished. */
  private async work(briefing: Briefing, began: string): Promise<void> {
    const { branch, ctx } = this;
    branch.record("working", { began });
    const onStart = (pid: number): void =>
      branch.record("working", { began, worker: { pid, until: Date.now() + ctx.setting(WORKER.timeout) * 1000 } });
    const mode = briefing.agent?.lacks.includes("edit") ? "read-only" : "write";
    const result = await this.ask(workPrompt(this.task, briefing), mode, briefing.agent, onStart);
    const { summary, blocked } = readReply(result.output);
    if (!result.failure && blocked === undefined)
      return branch.record("finished", {
        began,
        summary: oneLine(summary || result.errors.split("\n").at(-1) || "", MAX_SUMMARY_LENGTH),
      });
    branch.record("working", { began });
    const tip = await branch.save("Unfinished ");
    const said = `the worker could not finish: ${oneLine(blocked || "it gave no reason", MAX_REASON_LENGTH)}`;
    const reason = result.failure ? result.failure + result.lastWords : said;
    const { log, branch: name } = branch.places;
    const hint = tip === began ? undefined : `See ${log}; its work so far is on ${name}.`;
    throw this.refuse({ reason, details: outputEnd(result) }, hint);
  }

  /** Commits the worker's result. It throws when the worker did nothing. */
  private async deliver(mayChangeNothing: boolean): Promise<Delivery> {
    const { branch } = this;
    const { began, summary = "" } = branch.progress ?? {};
    const delivery = await branch.deliver();
    branch.record("finished", { settled: delivery.commit });
    const isEmpty = delivery.changes.length === 0;
    const hasRefused = delivery.commit === began && isRefusal(summary);
    if (!hasRefused && (!isEmpty || mayChangeNothing)) return delivery;
    const reason = `the worker changed nothing${summary && `, and said: ${oneLine(summary, MAX_REASON_LENGTH)}`}`;
    const hint = hasRefused ? undefined : "If the task is meant to change nothing, give it `changes: none`.";
    const failure = this.refuse({ reason, details: "" }, hint);
    await branch.dropIfEmpty(delivery.commit);
    throw failure;
  }

  /** The reviewer's remarks when it approves. */
  private async review(name: string, { commit, from, changes }: Delivery, check: string): Promise<string | Objection> {
    const { task, branch, site, ctx } = this;
    const reviewer = await readAgent(name, ctx);
    const paths = changes.map(({ path }) => path);
    const diff = await new History(site.repository, ctx).diff(from, commit, paths, MAX_DIFF_LENGTH);
    const answer = await branch.workplace.inspect(() =>
      this.ask(reviewPrompt(task, reviewer, diff, check), "read-only", reviewer),
    );
    const verdict = answer.failure ? undefined : readVerdict(answer.output);
    if (!verdict) {
      const cause = answer.failure ?? "it gave no verdict";
      throw new Failure(`the review failed, as ${cause}${answer.lastWords}`, { hint: `See ${branch.places.log}.` });
    }
    const remarks = oneLine(verdict.remarks, MAX_REASON_LENGTH);
    if (verdict.isApproved) return `approved by ${reviewer.name}${remarks && `: ${remarks}`}`;
    return { reason: `the reviewer objects${remarks && `: ${remarks}`}`, details: verdict.remarks };
  }

  private async judge(delivery: Delivery): Promise<RunResult | Objection> {
    const { commit, changes } = delivery;
    const checked = await this.branch.workplace.check();
    if (checked?.failure) return { reason: checked.failure + checked.lastWords, details: outputEnd(checked) };
    const check = checked ? "passed" : UNCHECKED;
    const reviewer = changes.length > 0 && this.ctx.setting(WORKER.reviewer);
    const review = reviewer ? await this.review(reviewer, delivery, check) : undefined;
    if (typeof review === "object") return review;
    const { summary } = this.branch.progress ?? {};
    return { commit: changes.length > 0 ? commit : undefined, diff: diffSummary(changes), check, review, summary };
  }

  /** It throws when the task has failed. `advice` is from the person who approved it. */
  async run(dependencies: readonly Task[], advice: string | undefined): Promise<RunResult> {
    const { task, branch, ctx } = this;
    const { places } = branch;
    const name = agentOf(task);
    const agent = name ? await readAgent(name, ctx) : undefined;
    let isAgain = branch.progress !== undefined && exists(places.log);
    let isDue = !this.isFinished;
    if (isDue) {
      await this.waitForOrphan();
      this.say(`${task.status === "open" ? "started" : "resumed"}: ${places.log}`);
      await branch.prepare();
    }
    let tip = branch.progress?.settled as string;
    for (let sentBack = 0; ; sentBack++) {
      const { objection } = branch.progress ?? {};
      const check = ctx.setting(WORKER.check);
      if (isDue)
        await this.work({ branch: places.branch, agent, dependencies, check, isAgain, advice, objection }, tip);
      const isReader = agent?.lacks.includes("edit") === true;
      const delivery = await this.deliver(isReader || changesNothing(task));
      if (isReader && delivery.changes.length > 0)
        throw this.refuse({
          reason: `the agent ${name} may not edit, and made ${diffSummary(delivery.changes)}`,
          details: "",
        });
      // A second look at the same work could only pass by chance.
      if (sentBack > 0 && delivery.commit === tip) {
        const reason = `${objection?.split("\n", 1)[0]}; the worker then changed nothing`;
        throw new Failure(reason, { hint: `See ${places.log}; its work so far is on ${places.branch}.` });
      }
      const verdict = await this.judge(delivery);
      if (!("reason" in verdict)) return verdict;
      if (sentBack >= ctx.setting(WORKER.retries))
        throw this.refuse(verdict, `See ${places.log}; its work so far is on ${places.branch}.`);
      this.remember(verdict);
      this.say(`goes back to its worker, as ${verdict.reason}`);
      [tip, isAgain, isDue] = [delivery.commit, true, true];
    }
  }
}
