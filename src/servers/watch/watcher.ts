import type { Context } from "../../core/context.ts";
import { describeError } from "../../system/failure.ts";
import { reapOrphans } from "../../system/orphans.ts";
import { askGit } from "./git-state.ts";
import { type Pass, runPass } from "./pass.ts";
import { WATCH } from "./settings.ts";
import { BEAT_MS, type LastRender, removeHeartbeat, writeHeartbeat } from "./store.ts";
import type { WatchArgs } from "./targets.ts";

/** A full disk or a lost mount mends with no change to any input. */
const RETRY_MS = 30_000;

/** Renders, waits for a change, and renders again. */
export class Watcher {
  private readonly args: WatchArgs;
  private readonly ctx: Context;
  private intervalMs = WATCH.interval.fallback * 1000;
  private last: LastRender;
  private lastComplaints = new Set<string>();

  constructor(args: WatchArgs, ctx: Context) {
    this.args = args;
    this.ctx = ctx;
  }

  /** True after `stopped`, and false after a failure under `--exit-on-error`. The caller ends the process. */
  async run(stopped: Promise<void>): Promise<boolean> {
    this.beat();
    const timer = setInterval(() => this.beat(), BEAT_MS);
    // A render under way is dropped: the signal has killed its commands, so it would write only warnings.
    const wasStopped = await Promise.race([stopped.then(() => true), this.loop().then(() => false)]);
    clearInterval(timer);
    this.tolerating(() => removeHeartbeat(this.ctx));
    this.log("stopped");
    return wasStopped;
  }

  private async loop(): Promise<void> {
    let pass = await this.render();
    this.log(`watching ${pass.inputs.size} paths every ${this.intervalMs / 1000} s`);
    while (pass.errors.length === 0 || !this.args["exit-on-error"]) {
      await this.untilDue(pass);
      pass = await this.render(pass);
    }
  }

  private async render(previous?: Pass): Promise<Pass> {
    const complaints = new Set<string>();
    const stderr = (line: string): void => void complaints.add(line.replace(/^perseus: /, "").trimEnd());
    const ctx = this.ctx.derive({ host: { stderr, isTerminal: () => false } });
    const pass = await runPass(this.args, ctx, previous);
    reapOrphans();
    this.intervalMs = (this.args.interval ?? pass.intervalSeconds ?? this.intervalMs / 1000) * 1000;

    const errors = pass.errors.map((error) => ctx.redactError(error));
    if (this.last?.error && errors.length === 0) this.log("rendering works again");
    this.last = { error: errors[0] ?? null };
    this.beat();
    for (const error of errors) complaints.add(`render failed: ${error}`);
    for (const line of complaints) if (!this.lastComplaints.has(line)) this.log(line);
    this.lastComplaints = complaints;
    for (const line of pass.written) this.log(`rendered ${line}`);
    return pass;
  }

  private async untilDue(pass: Pass): Promise<void> {
    const refreshMs = (this.args.refresh ?? Number.POSITIVE_INFINITY) * 1000;
    const dueAt = performance.now() + (pass.errors.length > 0 ? Math.min(refreshMs, RETRY_MS) : refreshMs);
    const rest = (): Promise<void> => Bun.sleep(Math.max(0, Math.min(this.intervalMs, dueAt - performance.now())));
    for (await rest(); performance.now() < dueAt; await rest()) {
      reapOrphans();
      // One more interval lets a burst of edits end.
      if (pass.inputs.firstChanged() !== undefined || (await this.hasGitMoved(pass))) return rest();
    }
  }

  private async hasGitMoved(pass: Pass): Promise<boolean> {
    const before = pass.git;
    if (!before || performance.now() < before.askAgainAt) return false;
    pass.git = await askGit(pass.gitUse, pass.outputs, this.ctx);
    return pass.git.digest !== before.digest;
  }

  private beat(): void {
    this.tolerating(() => writeHeartbeat(this.last, this.ctx));
  }

  private tolerating(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.ctx.warn(`\`watch --health\` will be wrong: ${describeError(error)}`);
    }
  }

  private log(line: string): void {
    this.ctx.host.stderr(`[watch] ${line}\n`);
  }
}
