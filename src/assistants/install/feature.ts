import { command, type Feature } from "../../core/definitions.ts";

const PARAMS = {
  target: { type: "list", label: "NAME,…", summary: "Only these assistants, such as `claude-code,codex`" },
  user: { type: "boolean", summary: "Change the settings under your home folder, which count in every project" },
  "dry-run": { type: "boolean", summary: "Show what would change, and write nothing" },
} as const;

export const installCommand = command({
  name: "install",
  summary: "Give each assistant in use the hooks, the MCP server and the skill",
  purpose: "Hooks: have each assistant fetch the context for every conversation",
  insteadOf: ["hooks"],
  details:
    "An assistant without hooks gets a managed block through the pack. Writes the starter source if there is none. Settings files keep every other byte, and a second run changes nothing.",
  example: "perseus install --target claude-code,codex",
  params: PARAMS,
}).loads(async () => (await import("./commands.ts")).install);

export const uninstallCommand = command({
  name: "uninstall",
  summary: "Take out what `install` added",
  details: "A file that has not changed since gets its original bytes back. Any other loses only Perseus's entries.",
  example: "perseus uninstall --dry-run",
  params: PARAMS,
}).loads(async () => (await import("./commands.ts")).uninstall);

export const install: Feature = {
  title: "Assistants",
  checks: async () => (await import("./checks.ts")).CHECKS,
  commands: [installCommand, uninstallCommand],
};
