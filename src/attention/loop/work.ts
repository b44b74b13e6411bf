// A worker holds a card's lock from before the claim until after the outcome. The system drops a dead process's lock,
// so a running card whose lock is free has crashed.
import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { gistOfError, isRefusal, readReply } from "../../services/workers/reply.ts";
import { runWorker, type WorkOrder } from "../../services/workers/store.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { unlessLocked } from "../../system/locks.ts";
import { removeFile } from "../../system/writes.ts";
import { oneLine } from "../../text/markdown.ts";
import type { Task } from "../board/board.ts";
import { keryxFolder } from "../board/places.ts";
import type { CardRecord, ValidRecord } from "../board/record.ts";
import { claimCard, finishRun, flagForReview, type Grant, mayRun, type Result } from "../cards/runs.ts";
import { getRecord, type Inbox, listRecords } from "../cards/store.ts";
import { NOT_RUN, URGENCIES } from "../cards/vocabulary.ts";
import { onBranch, siteFor } from "./card-branch.ts";
import { briefFor, inWorktree, REPORTING } from "./prompt.ts";
import { mayRunHere } from "./scope.ts";

export interface Run {
  task_id: string;
  status: "done" | "blocked";
  /** The result, or why the card went back to the inbox. */
  detail: string;
}

function runFile(id: string, ending: "lock" | "log", ctx: Context): string {
  return join(keryxFolder(ctx), "runs", `${id}.${ending}`);
}

export function requireOwnBoard({ board }: Inbox): void {
  if (board.kind === "hermes")
    throw new Failure("Hermes runs the cards on its board", {
      hint: "Keep its gateway running, or set `keryx.backend: embedded`.",
    });
}

async function flag(inbox: Inbox, task: Task, reason: string): Promise<Run | undefined> {
  const isFlagged = await flagForReview(inbox, task, reason, ["running"]);
  return isFlagged ? { task_id: task.id, status: "blocked", detail: reason } : undefined;
}

export async function flagCrashedRuns(inbox: Inbox): Promise<Run[]> {
  const runs: Run[] = [];
  for (const task of inbox.board.kind === "hermes" ? [] : await inbox.board.list({ statuses: ["running"] })) {
    const log = runFile(task.id, "log", inbox.ctx);
    const reason = `its worker is gone, and the work may be partly done. Check ${log} before you approve it again`;
    const run = await unlessLocked(runFile(task.id, "lock", inbox.ctx), () => flag(inbox, task, reason));
    if (run) runs.push(run);
  }
  return runs;
}

async function askWorker(order: WorkOrder, ctx: Context): Promise<Result> {
  const { failure, output, errors, lastWords } = await runWorker(order, ctx);
  const { summary, changed, blocked } = readReply(output);
  const hasRefused = !changed && isRefusal(summary || lastWords);
  if (failure === undefined && blocked === undefined && !hasRefused) return { summary, changed };
  const said = oneLine(blocked ?? ((hasRefused && summary) || gistOfError(errors || output)), 500).replace(/\.$/, "");
  throw new Failure(`${failure ?? "the worker did not finish"}${said && `: ${said}`}`, {
    hint: `See ${order.logPath}.`,
  });
}

/** Throws a `Failure` that says why the card needs a person. */
async function perform(record: ValidRecord, grant: Grant, ctx: Context): Promise<Result> {
  const { task, card } = record;
  const logPath = runFile(task.id, "log", ctx);
  const mode = grant.option.reversibility === "read_only" ? "read-only" : "write";
  const site = mode === "write" ? await siteFor(record, logPath, ctx) : undefined;
  const prompt = `${[briefFor(card, grant), site && inWorktree(site.branch), REPORTING].filter(Boolean).join("\n\n")}\n`;
  const work = (folder: string): Promise<Result> =>
    askWorker({ prompt, mode, folder, logPath, env: { KERYX_TASK_ID: task.id } }, ctx);
  return site ? onBranch(site, task.title, work, ctx) : work(ctx.workspace);
}

async function runClaimed(inbox: Inbox, id: string): Promise<Run | undefined> {
  const record = await getRecord(inbox, id);
  const permission = await mayRun(inbox, record);
  if (!permission.allowed) return flag(inbox, record.task, NOT_RUN + permission.reason);
  let result: Result;
  try {
    result = await perform(record as ValidRecord, permission, inbox.ctx);
  } catch (error) {
    return flag(inbox, record.task, describeError(error));
  }
  await finishRun(inbox, record as ValidRecord, permission, result);
  return { task_id: id, status: "done", detail: result.summary || "Done." };
}

/** Undefined when another worker has the card. */
export async function runCard(inbox: Inbox, task: Task): Promise<Run | undefined> {
  const lock = runFile(task.id, "lock", inbox.ctx);
  const run = await unlessLocked(lock, async () =>
    (await claimCard(inbox, task)) ? runClaimed(inbox, task.id) : undefined,
  );
  // A card that is done is never claimed again, so its lock has nothing left to guard.
  if (run?.status === "done" && process.platform !== "win32") removeFile(lock);
  return run;
}

/** The most urgent first, and then the oldest. */
export async function readyCards(inbox: Inbox): Promise<{ here: CardRecord[]; elsewhere: CardRecord[] }> {
  const rank = ({ card }: CardRecord): number => URGENCIES.indexOf(card?.urgency ?? "low");
  const ready = (await listRecords(inbox, { statuses: ["ready"] })).sort((a, b) => rank(b) - rank(a));
  const isOurs = (record: CardRecord): boolean => mayRunHere(record.card, inbox.ctx);
  return { here: ready.filter(isOurs), elsewhere: ready.filter((record) => !isOurs(record)) };
}
