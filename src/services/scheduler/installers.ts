import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { Failure } from "../../system/failure.ts";
import { isLink } from "../../system/files.ts";
import { findProgram, type RunResult, runProgram } from "../../system/processes.ts";
import { removeFile, writeFile } from "../../system/writes.ts";
import { oneLine } from "../../text/markdown.ts";
import { shellWord } from "../../text/shell-word.ts";
import { cronLine, editCrontab, isLineOf } from "./crontab.ts";
import { type Job, type JobKey, jobName } from "./job.ts";
import { launchdLabel, launchdPlist, systemdService, systemdTimer, taskName, taskXml } from "./job-files.ts";

const TIMEOUT_MS = 30_000;
const MAX_OUTPUT_BYTES = 4 * 1024 * 1024;

export interface InstallOutcome {
  changed: boolean;
  /** Where the job is kept. */
  place: string;
  /** A command that the user still has to run. */
  next?: string;
}

export interface Options {
  /** launchd: a label in place of the one made from the job. */
  label?: string;
  /** systemd: also start the timer. */
  enable?: boolean;
}

interface Scheduler {
  describe(job: Job, options?: Options): string;
  /** Replaces the job with the same key, and touches no other. */
  install(job: Job, ctx: Context, options?: Options): Promise<InstallOutcome>;
  remove(key: JobKey, ctx: Context, options?: Options): Promise<InstallOutcome>;
}

function attempt([name = "", ...words]: string[], ctx: Context, stdin?: Uint8Array): Promise<RunResult> {
  const program = findProgram(name, ctx.host.env);
  if (!program) {
    throw new Failure(`${name} is not installed`, { hint: "Use this system's own scheduler, or `perseus watch`." });
  }
  const options = { cwd: ctx.host.cwd, env: { ...ctx.host.env, LC_ALL: "C" }, stdin };
  return runProgram([program, ...words], { ...options, timeoutMs: TIMEOUT_MS, maxBytes: MAX_OUTPUT_BYTES });
}

function refusal(argv: string[], { ending, exitCode, stderr }: RunResult): Failure {
  const said = oneLine(Buffer.from(stderr).toString(), 300).replace(/\.$/, "");
  const cause = ending === "exit" ? said || `exit code ${exitCode}` : ending;
  return new Failure(`\`${argv.join(" ")}\` failed: ${cause}`, { hint: "Mend that, then try again." });
}

async function succeed(argv: string[], ctx: Context, stdin?: Uint8Array): Promise<void> {
  const result = await attempt(argv, ctx, stdin);
  if (result.exitCode !== 0) throw refusal(argv, result);
}

/** One character for each byte, so that lines in any encoding go back as they came. */
async function readCrontab(ctx: Context): Promise<string> {
  const argv = ["crontab", "-l"];
  const result = await attempt(argv, ctx);
  if (result.ending === "exit" && result.exitCode === 0) return Buffer.from(result.stdout).toString("latin1");
  // Taking any other failure for an empty table would erase the user's entries.
  const isAbsent = /no crontab|no such file|^$/i.test(Buffer.from(result.stderr).toString());
  if (result.exitCode === 1 && result.stdout.length === 0 && isAbsent) return "";
  throw refusal(argv, result);
}

export async function changeCrontab(
  goes: (line: string) => boolean,
  line: string | undefined,
  ctx: Context,
): Promise<InstallOutcome> {
  const before = await readCrontab(ctx);
  const after = editCrontab(
    before,
    (old) => goes(Buffer.from(old, "latin1").toString()),
    line && Buffer.from(line).toString("latin1"),
  );
  if (after !== before) await succeed(["crontab", "-"], ctx, Buffer.from(after, "latin1"));
  return { changed: after !== before, place: "your crontab" };
}

/** Private, since a job may carry variables. */
function put(path: string, text: string): boolean {
  if (readTextIfPresent(path) === text) return false;
  writeFile(path, text, { private: true });
  return true;
}

const cron: Scheduler = {
  describe: (job) => `${cronLine(job)}\n`,
  install: (job, ctx) => changeCrontab((line) => isLineOf(job, line), cronLine(job), ctx),
  remove: (key, ctx) => changeCrontab((line) => isLineOf(key, line), undefined, ctx),
};

function unitFolder({ host, home }: Context): string {
  return join(host.env.XDG_CONFIG_HOME || join(home, ".config"), "systemd", "user");
}

const systemd: Scheduler = {
  describe: (job) => `# ${jobName(job)}.service\n${systemdService(job)}\n# ${jobName(job)}.timer\n${systemdTimer(job)}`,
  async install(job, ctx, { enable } = {}) {
    const stem = join(unitFolder(ctx), jobName(job));
    const written = [put(`${stem}.service`, systemdService(job)), put(`${stem}.timer`, systemdTimer(job))];
    const steps = [
      ["systemctl", "--user", "daemon-reload"],
      ["systemctl", "--user", "enable", "--now", `${jobName(job)}.timer`],
    ];
    if (enable) for (const step of steps) await succeed(step, ctx);
    const next = enable ? undefined : steps.map((step) => step.join(" ")).join(" && ");
    return { changed: written.includes(true), place: `${stem}.timer`, next };
  },
  async remove(key, ctx) {
    const [folder, name] = [unitFolder(ctx), jobName(key)];
    const link = join(folder, "timers.target.wants", `${name}.timer`);
    if (isLink(link)) removeFile(link);
    const changed = ["timer", "service"].map((kind) => removeFile(join(folder, `${name}.${kind}`))).includes(true);
    const next = `systemctl --user stop ${name}.timer; systemctl --user daemon-reload`;
    return { changed, place: folder, next: changed ? next : undefined };
  },
};

/** Refuses another program's job, which a label that the user chose may name. */
function plistPath(label: string, ctx: Context): string {
  if (!/^\w[\w.-]*$/.test(label)) {
    throw new Failure(`${JSON.stringify(label)} is not a launchd label`, {
      hint: "Use letters, digits, dots and hyphens.",
    });
  }
  const path = join(ctx.home, "Library", "LaunchAgents", `${label}.plist`);
  if (/perseus/i.test(readTextIfPresent(path) ?? "perseus")) return path;
  throw new Failure(`${path} is another program's job`, { hint: "Choose another --label." });
}

const launchd: Scheduler = {
  describe: (job, { label } = {}) => launchdPlist(job, label),
  async install(job, ctx, { label = launchdLabel(job) } = {}) {
    const place = plistPath(label, ctx);
    const next = `launchctl bootout gui/$(id -u)/${label} 2>/dev/null; launchctl bootstrap gui/$(id -u) ${shellWord(place)}`;
    return { changed: put(place, launchdPlist(job, label)), place, next };
  },
  async remove(key, ctx, { label = launchdLabel(key) } = {}) {
    const place = plistPath(label, ctx);
    const changed = removeFile(place);
    return { changed, place, next: changed ? `launchctl bootout gui/$(id -u)/${label}` : undefined };
  },
};

const schtasks: Scheduler = {
  describe: taskXml,
  async install(job, ctx) {
    const file = join(ctx.stateDir, `${jobName(job)}.xml`);
    writeFile(file, Buffer.from(`\ufeff${taskXml(job)}`, "utf16le"), { private: true, disposable: true });
    try {
      await succeed(["schtasks", "/Create", "/F", "/TN", taskName(job), "/XML", file], ctx);
    } finally {
      removeFile(file);
    }
    return { changed: true, place: `the task ${taskName(job)}` };
  },
  async remove(key, ctx) {
    const changed = (await attempt(["schtasks", "/Query", "/TN", taskName(key)], ctx)).exitCode === 0;
    if (changed) await succeed(["schtasks", "/Delete", "/F", "/TN", taskName(key)], ctx);
    return { changed, place: "Task Scheduler" };
  },
};

export const SCHEDULERS = { cron, systemd, launchd, schtasks };
export type SchedulerName = keyof typeof SCHEDULERS;
