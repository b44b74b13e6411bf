import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { nativeScheduler, perseusJob, SCHEDULERS } from "../../services/scheduler/store.ts";
import { describeError } from "../../system/failure.ts";
import { capLines, plural } from "../../text/markdown.ts";
import { resolveDefaults } from "../cards/default-resolve.ts";
import { withInbox } from "../cards/store.ts";
import { proposeUnasked } from "../policy/unasked-proposals.ts";
import { collect } from "./collect.ts";
import { collectedLines } from "./commands.ts";
import type { tickCommand } from "./declarations.ts";
import { pushDue, pushLines } from "./push.ts";
import { sendDueDigests } from "./send-digest.ts";
import { LOOP } from "./settings.ts";
import { endStaleWaits } from "./waits.ts";
import { flagCrashedRuns, type Run } from "./work.ts";
import { runLine, workRound } from "./work-command.ts";

type TickArgs = ArgsOf<typeof tickCommand>;

const MAX_LINES_SHOWN = 200;

async function schedule(args: TickArgs, ctx: Context): Promise<Report> {
  const scheduler = SCHEDULERS[args.scheduler ?? nativeScheduler()];
  const key = { tag: "perseus-keryx-tick", subject: ctx.workspace };
  // A scheduler's PATH is too short to find a worker or a collector. A token is carried only when asked for.
  const carry = [...["PATH", "HERMES_HOME", "KERYX_CONFIG"].filter((name) => ctx.host.env[name]), ...args.env];
  const words = ["keryx", "tick", "--quiet", "--workspace", ctx.workspace, ...(args.work ? ["--work"] : [])];
  const job = perseusJob({ ...key, args: words, everySeconds: args.every * 60, carry }, ctx);
  const token = ctx.setting(LOOP.tokenVariable);
  if (args.schedule && token && !carry.includes(token))
    ctx.warn(`the job will not have ${token}. Add \`--env ${token}\`.`);
  if (args["dry-run"])
    return { data: { argv: job.argv, every_s: job.everySeconds }, text: () => scheduler.describe(job) };
  const outcome = await (args.unschedule ? scheduler.remove(key, ctx) : scheduler.install(job, ctx));
  const [changed, same] = args.unschedule
    ? ["Removed from", "Not scheduled in"]
    : ["Scheduled in", "Already scheduled in"];
  const next = outcome.next ? `\nNow run: ${outcome.next}` : "";
  return { data: outcome, text: () => `${outcome.changed ? changed : same} ${outcome.place}.${next}` };
}

export async function tick(args: TickArgs, ctx: Context): Promise<Report> {
  ctx.requireWorkspace();
  if (args.schedule || args.unschedule || args["dry-run"]) return schedule(args, ctx);
  const errors: { step: string; error: string }[] = [];
  function step<T>(name: string, work: Promise<T>): Promise<T | undefined> {
    return work.catch((error) => void errors.push({ step: name, error: describeError(error) }));
  }
  const data = await withInbox(ctx, async (inbox) => {
    const collectors = (await step("collect", collect(inbox, { onlyDue: true }))) ?? [];
    const resolved = (await step("timeouts", resolveDefaults(inbox, false)))?.resolved ?? [];
    const proposals = (await step("proposals", proposeUnasked(inbox))) ?? [];
    await step("waits", endStaleWaits(inbox));
    const runs: Run[] = (await step("crashed runs", flagCrashedRuns(inbox))) ?? [];
    const pushes = (await step("pushes", pushDue(inbox))) ?? { sent: [], held: [], failed: [] };
    const digests = (await step("digest", sendDueDigests(inbox))) ?? [];
    // Last, because it can take long, and an interrupt must not wait for it.
    if (args.work)
      await step(
        "work",
        workRound(inbox, (run) => runs.push(run)),
      );
    return { collectors, resolved, proposals, runs, pushes, digests };
  });
  const { collectors, resolved, proposals, runs, pushes, digests } = data;
  const ok = errors.length + pushes.failed.length === 0 && collectors.every(({ status }) => status !== "failed");
  const lines = [
    ...errors.map(({ step, error }) => `${step} failed: ${error}`),
    ...pushLines(pushes),
    ...collectors
      .filter(({ status, cards, withdrawn }) => status !== "ok" || cards.length + withdrawn.length > 0)
      .flatMap(collectedLines),
    ...resolved.map(({ task_id, status }) => `${task_id} timed out and is ${status}`),
    ...proposals.map(({ id, title }) => `${id} proposed: ${title}`),
    ...runs.map(runLine),
    ...digests
      .filter(({ sent }) => sent)
      .map(({ cadence, items }) => `${cadence} digest sent: ${plural(items.length, "item")}`),
  ];
  const text = (): string =>
    args.quiet && ok ? "" : capLines(lines, MAX_LINES_SHOWN, "").join("\n") || "Nothing to do.";
  return { data: { ok, ...data, errors }, text, exitCode: ok ? 0 : 1 };
}
