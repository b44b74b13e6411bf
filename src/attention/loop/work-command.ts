import { setTimeout as sleep } from "node:timers/promises";
import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { refuseNestedWork, workerLaunch } from "../../services/workers/store.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { reapOrphans } from "../../system/orphans.ts";
import { untilStopped } from "../../system/signals.ts";
import { capLines, oneLine, plural } from "../../text/markdown.ts";
import { redactDeep } from "../../text/redaction.ts";
import { outcomeOf } from "../board/record.ts";
import { mayRun } from "../cards/runs.ts";
import { getRecord, getValidRecord, type Inbox, withInbox } from "../cards/store.ts";
import type { briefCommand, workCommand } from "./declarations.ts";
import { briefFor } from "./prompt.ts";
import { pushDue, warnOfFailures } from "./push.ts";
import { workspaceOf } from "./scope.ts";
import { flagCrashedRuns, type Run, readyCards, requireOwnBoard, runCard } from "./work.ts";

const POLL_MS = 2000;
const MAX_RUNS_SHOWN = 200;

export function runLine({ task_id, status, detail }: Run): string {
  return `${task_id} ${status === "done" ? "done" : "needs review"}: ${oneLine(detail, status === "done" ? 200 : 1000)}`;
}

async function pushResult(inbox: Inbox, id: string): Promise<void> {
  if (outcomeOf(await getRecord(inbox, id))?.result_delivery !== "push") return;
  await pushDue(inbox).then(
    (pushes) => warnOfFailures(pushes, inbox.ctx),
    (error) => inbox.ctx.warn(describeError(error)),
  );
}

/** Runs the cards that are ready now, one at a time. */
export async function workRound(inbox: Inbox, report: (run: Run) => void, stop?: AbortSignal): Promise<void> {
  const { ctx } = inbox;
  requireOwnBoard(inbox);
  refuseNestedWork(ctx);
  (await flagCrashedRuns(inbox)).forEach(report);
  const { here, elsewhere } = await readyCards(inbox);
  for (const [path, records] of Map.groupBy(elsewhere, ({ card }) => workspaceOf(card)))
    ctx.warn(
      `${plural(records.length, "ready card")} can run only in ${oneLine(path ?? "", 300)}. Start a worker there.`,
    );
  for (const record of here) {
    if (stop?.aborted) return;
    // Without a worker the cards stay ready, and keep their approvals.
    workerLaunch("write", ctx);
    const run = await runCard(inbox, record.task);
    if (run) report(run);
    if (run?.status === "done") await pushResult(inbox, run.task_id);
  }
}

async function keepWorking(asJson: boolean, ctx: Context): Promise<undefined> {
  await withInbox(ctx, async (inbox) => requireOwnBoard(inbox));
  workerLaunch("write", ctx);
  const stop = new AbortController();
  const { signal } = stop;
  untilStopped().then(() => stop.abort());
  const print = (run: Run): void => {
    const masked = redactDeep(run, (text) => ctx.redact(text));
    ctx.host.stdout(`${asJson ? JSON.stringify(masked) : runLine(masked)}\n`);
  };
  ctx.host.stderr("Waiting for ready cards. Press Ctrl-C to stop.\n");
  while (!signal.aborted) {
    await withInbox(ctx.fresh(), (inbox) => workRound(inbox, print, signal)).catch((error) =>
      ctx.warn(describeError(error)),
    );
    reapOrphans();
    // A stop ends the pause early, by rejecting it.
    await sleep(POLL_MS, undefined, { signal }).catch(() => {});
  }
}

export async function work(
  args: ArgsOf<typeof workCommand> & { json?: boolean },
  ctx: Context,
): Promise<Report | undefined> {
  ctx.requireWorkspace();
  if (!args.once) return keepWorking(args.json === true, ctx);
  const runs: Run[] = [];
  await withInbox(ctx, (inbox) => workRound(inbox, (run) => runs.push(run)));
  const ok = runs.every(({ status }) => status === "done");
  const text = (): string => capLines(runs.map(runLine), MAX_RUNS_SHOWN, "").join("\n") || "No card is ready.";
  return { data: { ok, runs }, text, exitCode: ok ? 0 : 1 };
}

export function brief({ id }: ArgsOf<typeof briefCommand>, ctx: Context): Promise<Report> {
  return withInbox(ctx, async (inbox) => {
    const record = await getValidRecord(inbox, id);
    const grant = await mayRun(inbox, record);
    if (!grant.allowed)
      throw new Failure(`the card ${id} may not run: ${grant.reason}`, { hint: "Leave it to the person." });
    const prompt = briefFor(record.card, grant);
    return { data: { task_id: id, option_id: grant.option.id, by: grant.by, prompt }, text: () => prompt };
  });
}
