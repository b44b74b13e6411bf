import { command, type Feature } from "../../core/definitions.ts";

export const initCommand = command({
  name: "agents init",
  summary: "Write a starter team of ten agents, with skills, commands and a memory bank",
  details:
    "The files go into `.perseus/`, and name no model. Nothing is replaced, and a name that a source already has is left to it.",
  example: "perseus agents init",
  params: { "dry-run": { type: "boolean", summary: "List the files, and write none" } },
}).loads(async () => (await import("./init.ts")).init);

export const importCommand = command({
  name: "agents import",
  summary:
    "Turn the project's existing agents, rules, commands, skills, MCP servers, permissions and hooks into sources",
  details:
    "No source is replaced and no original is changed. A secret in an MCP server's settings becomes a variable " +
    "reference. The next `agents sync` may rewrite the originals that were imported, unless you edit them first. Whatever is not imported is named.\n\nOf two different things with one name, the first is imported. A name that several plugins use becomes `PLUGIN-NAME`, a plugin's command stays `/PLUGIN:NAME`, and its hooks run their scripts where they lie. A tool is left out if its common name would grant more, and a read-only agent gets `tools: [read, search]`. Servers that are turned off, your home folder, and what `install` or a sync wrote are skipped. A file that cannot be read, or a link that leaves the project, is named and gives exit code 1.",
  example: "perseus agents import --from claude-code",
  params: {
    from: {
      type: "list",
      label: "NAME",
      summary: "An assistant, `rulesync`, `ruler`, `pantheon` or `plugins`. By default all of them",
    },
    "dry-run": { type: "boolean", summary: "List the sources, and write none" },
  },
}).loads(async () => (await import("./import/command.ts")).importSources);

const listCommand = command({
  name: "agents list",
  summary: "List the agents, skills, rules, commands and MCP servers that are synced",
  example: "perseus agents list",
  params: {},
}).loads(async () => (await import("./report-commands.ts")).list);

const validateCommand = command({
  name: "agents validate",
  summary: "Find invalid sources, misspelt or stale names, missing skills and handoffs to nobody",
  details:
    "Names the file and line of each, and exits 1 when there is any. It also finds two sources with one name, an adapter that cannot be read, and a `#tool:NAME` that an agent does not have. The assistants' own agents count as present: `agent`, `ask`, `edit`, `plan`, `build`, `general` and `explore`.",
  example: "perseus agents validate",
  params: {},
}).loads(async () => (await import("./report-commands.ts")).validate);

const matrixCommand = command({
  name: "agents matrix",
  summary: "Show what each assistant gets from a sync",
  example: "perseus agents matrix",
  params: {},
}).loads(async () => (await import("./report-commands.ts")).matrix);

export const syncCommand = command({
  name: "agents sync",
  summary:
    "Write each assistant's own form of the instructions, agents, skills, commands, servers, permissions and hooks",
  purpose: "Agents, rules and commands: write them once for every assistant",
  insteadOf: ["sync"],
  details:
    "Compares the sources, the disk and `.perseus/agents.lock.json`, which you commit. It removes only its own stale files, leaves hand-written and hand-edited ones alone with exit 1, and says what each assistant cannot express. `--json` lists those in `losses`, each with `target`, `source`, `field`, `message` and `widens`.\n\nRules that wait for approval do not fail `--check`. `--undo` needs `--force` for a file that was edited since. A dropped target stays off until `--target` names it. Instructions in folders of fixtures, templates and vendored code are not passed on. Hermes loads a project's skills only after `hermes skills trust`.",
  example: "perseus agents sync --target claude-code,codex --dry-run",
  params: {
    target: {
      type: "list",
      label: "NAME,…",
      summary: "Only these assistants or adapters, or `all`. By default, those in use",
    },
    drop: {
      type: "list",
      label: "NAME,…",
      summary: "Stop serving these targets, and remove what was written for them",
    },
    "dry-run": { type: "boolean", summary: "Show a diff, and write nothing" },
    check: {
      type: "boolean",
      summary: "Write nothing, and exit 1 if anything is out of date or `validate` would fail",
    },
    force: { type: "boolean", summary: "Replace hand-written and hand-edited files, keeping a copy of each" },
    user: {
      type: "boolean",
      summary: "Sync your own sources, in `~/.perseus/`, to your assistants' personal settings",
    },
    undo: { type: "boolean", summary: "Take the last sync back" },
  },
}).loads(async () => (await import("./commands.ts")).sync);

export const adapterCommand = command({
  name: "agents adapter",
  summary: "Start an adapter for another assistant, in `.perseus/adapters/`",
  example: "perseus agents adapter zed",
  params: { name: { type: "string", positional: true, required: true, summary: "Its name for `--target`" } },
}).loads(async () => (await import("./new-adapter.ts")).newAdapter);

export const agents: Feature = {
  title: "Assistants",
  commands: [syncCommand, adapterCommand, initCommand, importCommand, listCommand, validateCommand, matrixCommand],
};
