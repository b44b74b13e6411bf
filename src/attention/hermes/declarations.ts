import { type Command, command } from "../../core/definitions.ts";

export const setupCommand = command({
  name: "keryx setup",
  summary: "Move the inbox to Hermes Kanban: make the board, and install the plugin, skills and bundle",
  details: [
    "Afterwards `hermes keryx …` runs this Perseus. It schedules and sends nothing, and ends with `keryx doctor`. The Hermes home is `HERMES_HOME`, else `keryx.hermes_home`, else `~/.hermes` or that folder's active profile.",
    "It writes `plugins/keryx/` and `skill-bundles/keryx-collector-creator.yaml` there, and `board`, `defaultAssignee` and `hermesBin` in `keryx.config.json`. `--hermes-home` and `--notify-target` go in the global config.",
    "Run again, it updates its own files. It keeps a file that you changed, a plugin that it did not install or that you disabled, and an existing `keryx.config.json`. `--force` replaces the files, after saving them for `perseus restore`, enables the plugin and rewrites those three keys.",
  ].join("\n\n"),
  example: "perseus keryx setup --dry-run\nperseus keryx setup --notify-target telegram",
  params: {
    "dry-run": { type: "boolean", summary: "Say what would change, and change nothing" },
    force: { type: "boolean", summary: "Replace changed files and another `keryx` plugin, keeping a backup" },
    "hermes-home": { type: "string", label: "PATH", summary: "The Hermes home to use from now on" },
    "notify-target": { type: "string", label: "TARGET", summary: "Where interrupts and digests go" },
  },
}).loads(async () => (await import("./commands.ts")).setup);

const doctorCommand = command({
  name: "keryx doctor",
  summary: "Check the board, policies, delivery and collectors, and Hermes when it holds the board",
  details: [
    "Each line is `OK`, `WARN` or `FAIL`, a check and what it found. Any `FAIL` gives exit code 1.",
    "The checks are `config`, `cron` (the collectors), `notify`, `policies` and `seal`. The embedded board adds `board` and `worker`. Hermes adds `hermes-cli`, `hermes-version`, `plugin`, `collector-creator`, `kanban-default-assignee`, `dependencies`, `hermes` and `delivery-targets`. `notify` reaches the target, and sends it no message.",
  ].join("\n\n"),
  example: "perseus keryx doctor",
  params: {},
}).loads(async () => (await import("./commands.ts")).doctor);

const cronStatusCommand = command({
  name: "keryx cron-status",
  summary: "List the collectors and their schedules",
  details:
    "Each line has `enabled` or `disabled`, the name and the schedule, parted by tabs. `--json` adds the last and next run. On Hermes it includes the cron jobs named `keryx-*`.",
  example: "perseus keryx cron-status",
  params: {},
}).loads(async () => (await import("./commands.ts")).cronStatus);

export const HERMES_COMMANDS: readonly Command[] = [setupCommand, doctorCommand, cronStatusCommand];
