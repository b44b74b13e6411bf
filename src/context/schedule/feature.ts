import { type Command, command, type Feature } from "../../core/definitions.ts";
import type { SchedulerName } from "../../services/scheduler/store.ts";

export const TARGET_PARAMS = {
  source: { type: "string", positional: true, summary: "The source file; with no source or output, the whole pack" },
  output: { type: "string", short: "o", label: "FILE", summary: "The file that the job writes" },
} as const;

export const CREATE_PARAMS = {
  ...TARGET_PARAMS,
  block: { type: "boolean", summary: "Keep the result between two marker comments" },
  every: { type: "integer", label: "MINUTES", summary: "Time between renders; 5 when left out" },
  env: { type: "list", label: "NAME", summary: "Give the job this variable's present value, such as PATH" },
  install: { type: "boolean", summary: "Install the job instead of printing it" },
} as const;

const LABEL = { label: { type: "string", label: "NAME", summary: "The job's launchd label" } } as const;

const EXTRA_PARAMS = {
  cron: {},
  systemd: {
    interval: { type: "string", label: "TIME", summary: "In place of --every, such as `90s`, `5m` or `2h`" },
    enable: { type: "boolean", summary: "Install the timer and start it" },
  },
  launchd: {
    interval: { type: "string", label: "SECONDS", summary: "In place of --every" },
    ...LABEL,
    force: { type: "boolean", summary: "The same as --install" },
  },
  schtasks: {},
} as const;

const INSTALLS = {
  cron: "The job is one line that ends in `# perseus-render`, and it replaces the Python Perseus's line for that output. A crontab that cannot be read is never written. Intervals round down, with a warning, to whole hours above an hour and to whole days above a day.",
  systemd:
    "The job is a service and a timer in `~/.config/systemd/user/`. Run the printed commands, or add `--enable`.",
  launchd: "The job is a plist in `~/Library/LaunchAgents/`. Run the printed `launchctl` commands to start it.",
  schtasks:
    "The job is a task in the folder `Perseus`. It has no variables of its own, and Task Scheduler replaces `%NAME%` in a path when that variable exists.",
} as const;

function commandsOf(name: SchedulerName, thing: string): Command[] {
  const create = command({
    name,
    aliases: [`${name} create`],
    summary: `Print or install a ${thing} that renders at intervals`,
    details: `${INSTALLS[name]} Installing again for the same output replaces the job, and leaves all others alone. A job runs in the workspace, with the scheduler's own environment and any PERSEUS_HOME. No path may hold a control character.`,
    example: `perseus ${name} .perseus/context.md -o AGENTS.md --every 5\nperseus ${name} --install`,
    params: { ...CREATE_PARAMS, ...EXTRA_PARAMS[name] },
  }).loads(async () => (await import("./commands.ts")).create.bind(null, name));
  const uninstall = command({
    name: `${name} uninstall`,
    aliases: [`${name} remove`],
    summary: `Remove the ${thing} of an output, or of the pack`,
    example: `perseus ${name} uninstall -o AGENTS.md`,
    params: name === "launchd" ? { ...TARGET_PARAMS, ...LABEL } : TARGET_PARAMS,
  }).loads(async () => (await import("./commands.ts")).uninstall.bind(null, name));
  return [create, uninstall];
}

export const schedule: Feature = {
  title: "Context",
  commands: [
    ...commandsOf("cron", "crontab entry"),
    ...commandsOf("systemd", "systemd user timer"),
    ...commandsOf("launchd", "launchd agent"),
    ...commandsOf("schtasks", "Windows task"),
  ],
};
