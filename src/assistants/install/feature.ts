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
    "It writes the starter source if there is none. An assistant without hooks gets a block, as the pack target `install-NAME`. Where it has a file of its own, that file is added to `.gitignore`, so that it can hold personal results.\n\nSettings files keep every other byte, and a second run changes nothing. A hook that you tuned, your own `perseus` server and an edited skill stay; the Python Perseus's hooks are replaced. A file that cannot be parsed, or a link that leads out of the project or into `.git`, stops it before any write.\n\nWith `--user`, links are followed, and the server and Hermes's hooks name the copy in `~/.local/bin`. Crush then gets no server, since it would join two entries' arguments. Hooks are written for a POSIX shell, or on Windows for the shell that the assistant uses there.",
  example: "perseus install --target claude-code,codex",
  params: PARAMS,
}).loads(async () => (await import("./commands.ts")).install);

const uninstallCommand = command({
  name: "uninstall",
  summary: "Take out what `install` added",
  details:
    "A file that has not changed since gets its original bytes back. Any other loses only Perseus's entries. The starter source goes only if nobody edited it and no pack remains.",
  example: "perseus uninstall --dry-run",
  params: PARAMS,
}).loads(async () => (await import("./commands.ts")).uninstall);

export const install: Feature = {
  title: "Assistants",
  checks: async () => (await import("./checks.ts")).CHECKS,
  commands: [installCommand, uninstallCommand],
};
