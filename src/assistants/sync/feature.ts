import { command, type Feature } from "../../core/definitions.ts";

export const syncCommand = command({
  name: "agents sync",
  summary: "Write each assistant's own form of the agents, skills, rules, commands and MCP servers",
  details:
    "Compares the sources, the disk and `.perseus/agents.lock.json`, which you commit. It removes only its own stale files, leaves hand-written and hand-edited ones alone with exit 1, and says what each assistant cannot express.",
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
    check: { type: "boolean", summary: "Write nothing, and exit 1 if anything is out of date" },
    force: { type: "boolean", summary: "Replace hand-written and hand-edited files, keeping a copy of each" },
    undo: { type: "boolean", summary: "Take the last sync back" },
  },
}).loads(async () => (await import("./commands.ts")).sync);

export const adapterCommand = command({
  name: "agents adapter",
  summary: "Start an adapter for another assistant, in `.perseus/adapters/`",
  example: "perseus agents adapter zed",
  params: { name: { type: "string", positional: true, required: true, summary: "Its name for `--target`" } },
}).loads(async () => (await import("./commands.ts")).newAdapter);

export const agentSync: Feature = { title: "Agent sync", commands: [syncCommand, adapterCommand] };
