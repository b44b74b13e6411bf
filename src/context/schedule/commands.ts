import type { Context } from "../../core/context.ts";
import type { Report } from "../../core/definitions.ts";
import { environmentRefusal } from "../../core/gates.ts";
import type { Args } from "../../core/params.ts";
import { cronSchedule, cronWord } from "../../services/scheduler/crontab.ts";
import { changeCrontab } from "../../services/scheduler/installers.ts";
import { everyMinutes, jobName } from "../../services/scheduler/job.ts";
import {
  type InstallOutcome,
  type Job,
  type JobKey,
  type Options,
  perseusJob,
  SCHEDULERS,
  type SchedulerName,
} from "../../services/scheduler/store.ts";
import { Failure } from "../../system/failure.ts";
import { fileFacts, isFolder, realPath } from "../../system/files.ts";
import { resolveOutput } from "../documents/outputs.ts";
import { readRenderTargets } from "../documents/store.ts";
import { defaultSource } from "../documents/targets.ts";
import type { CREATE_PARAMS, TARGET_PARAMS } from "./feature.ts";

type TargetArgs = Args<typeof TARGET_PARAMS> & Options;
type CreateArgs = Args<typeof CREATE_PARAMS> & Options & { interval?: string; force?: boolean };

const TAG = "perseus-render";
const DEFAULT_MINUTES = 5;
const UNIT_SECONDS: Readonly<Record<string, number>> = { s: 1, m: 60, h: 3600, d: 86_400 };
const NEEDS_OUTPUT = { hint: "Add `-o FILE`.", exitCode: 2 } as const;

function intervalOf(name: SchedulerName, { every = DEFAULT_MINUTES, interval }: CreateArgs): number {
  if (interval === undefined) return every * 60;
  const [, count, unit] = /^(\d+) *(s|secs?|m|mins?|h|hours?|d|days?)?$/.exec(interval.toLowerCase()) ?? [];
  if (count === undefined)
    throw new Failure(`--interval cannot be ${interval}`, { hint: "Write it as 90s, 5m or 2h." });
  return Number(count) * (UNIT_SECONDS[unit?.[0] ?? (name === "launchd" ? "s" : "m")] ?? 1);
}

function keyOf({ output }: TargetArgs, ctx: Context): JobKey {
  return { tag: TAG, subject: output === undefined ? ctx.workspace : realPath(ctx.path(output)) };
}

/** Checked now, because a scheduled render fails where nobody sees it. */
function renderWords({ source, output, block }: CreateArgs, ctx: Context): string[] {
  const flags = [...(block ? ["--block"] : []), ...(ctx.namedWorkspace ? ["--workspace", ctx.namedWorkspace] : [])];
  if (output === undefined && source === undefined && readRenderTargets(ctx)) return ["render", ...flags];
  if (output === undefined || output === "-")
    throw new Failure("a scheduled render needs an output file", NEEDS_OUTPUT);
  if (isFolder(ctx.path(output))) throw new Failure(`the output ${output} is a folder`, { hint: "Name a file." });
  const from = source === undefined ? defaultSource(ctx) : ctx.path(source);
  if (!fileFacts(from)?.isFile())
    throw new Failure(`the source file ${from} is not found`, { hint: "Check the path." });
  resolveOutput(ctx.path(output), from, ctx.forSource(from));
  return ["render", from, "--output", ctx.path(output), ...flags];
}

function warnOfSurprises(name: SchedulerName, job: Job, ctx: Context): void {
  const { fields, isExact } = cronSchedule(everyMinutes(job));
  if (name === "cron" && !isExact) ctx.warn(`cron cannot keep exactly that interval; the nearest is \`${fields}\`.`);
  if (name === "schtasks") {
    const names = Object.keys(job.env).join(", ");
    if (names) ctx.warn(`a Windows task has no variables of its own. Set ${names} for your account with \`setx\`.`);
    const pair = /%\w+%/.exec([job.folder, ...job.argv].join(" "))?.[0];
    if (pair) ctx.warn(`Task Scheduler replaces ${pair} in the paths if such a variable exists.`);
  } else if (!environmentRefusal(ctx) && !job.env.PERSEUS_ALLOW_DANGEROUS) {
    ctx.warn("the job will not run shell directives. To let it, add `--env PERSEUS_ALLOW_DANGEROUS --env PATH`.");
  }
}

function report(data: InstallOutcome & { scheduler: string; name: string }, sentence: string): Report {
  return { data, text: () => `${sentence}${data.next ? `\nNow run: ${data.next}` : ""}` };
}

export async function create(name: SchedulerName, args: CreateArgs, ctx: Context): Promise<Report> {
  ctx.requireWorkspace();
  const everySeconds = intervalOf(name, args);
  const job = perseusJob({ ...keyOf(args, ctx), args: renderWords(args, ctx), everySeconds, carry: args.env }, ctx);
  warnOfSurprises(name, job, ctx);
  const about = { scheduler: name, name: jobName(job) };
  if (!(args.install || args.enable || args.force)) {
    const text = SCHEDULERS[name].describe(job, args);
    return { data: { ...about, argv: job.argv, every_s: everySeconds, text }, text: () => text };
  }
  const outcome = await SCHEDULERS[name].install(job, ctx, args);
  const done = outcome.changed ? "Installed" : "Already installed";
  return report({ ...about, ...outcome }, `${done}: ${about.name} in ${outcome.place}.`);
}

function removal(name: SchedulerName, args: TargetArgs, ctx: Context): Promise<InstallOutcome> {
  if (args.source === undefined || args.output !== undefined)
    return SCHEDULERS[name].remove(keyOf(args, ctx), ctx, args);
  if (name !== "cron") throw new Failure("a job is known by its output", NEEDS_OUTPUT);
  const words = ` render ${cronWord(ctx.path(args.source))} `;
  return changeCrontab((line) => /^\s*[^#\s].*# perseus-render\s*$/.test(line) && line.includes(words), undefined, ctx);
}

export async function uninstall(name: SchedulerName, args: TargetArgs, ctx: Context): Promise<Report> {
  const outcome = await removal(name, args, ctx);
  const sentence = outcome.changed
    ? `Removed the job from ${outcome.place}.`
    : `There is no such job in ${outcome.place}. Give the \`-o FILE\` that it was installed with.`;
  return report({ scheduler: name, name: jobName(keyOf(args, ctx)), ...outcome }, sentence);
}
