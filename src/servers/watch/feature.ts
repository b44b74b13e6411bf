import { command, type Feature } from "../../core/definitions.ts";
import { WATCH } from "./settings.ts";

export const watchCommand = command({
  name: "watch",
  summary: "Render again whenever anything that the last render read changes",
  purpose: "Render again whenever something changes",
  details: [
    "It renders every target of `.perseus/pack.yaml`, or else `.perseus/context.md` to `.hermes.md`, and runs until SIGINT or SIGTERM. It polls, so it works in a container and on a mounted volume.",
    "It renders at once, and one more interval after each change. It follows what the render read or missed, the config, the pack and the approval, and of an output only its deletion. For `@git` and `@worktrees` it runs `git status`, after a wait of 200 times what the last one took, from 2 s to 5 minutes.",
    "A bad target or interval at the start exits 1. A later failure is logged on stderr, and tried again at the next change or after 30 s. A directive's warning is no failure. A signal drops any render under way, logs `[watch] stopped` and exits 0. `--health` needs a heartbeat, which is written every 10 s, to be at most 30 s old. Two watches of one workspace share it.",
  ].join("\n\n"),
  example: "perseus watch\nperseus watch --source .perseus/context.md --output AGENTS.md --block --interval 2",
  params: {
    source: { type: "string", label: "FILE", summary: "Watch this one source instead of the pack" },
    output: { type: "string", short: "o", label: "FILE", summary: "Write this one output instead of the pack's" },
    block: { type: "boolean", summary: "Keep each result between two marker comments" },
    manifest: { type: "string", label: "FILE", summary: "Take the targets from this pack" },
    interval: { type: "number", label: "SECONDS", summary: "Time between looks; by default `watch.poll_interval_s`" },
    refresh: { type: "number", label: "SECONDS", summary: "Also render this often, for commands and the clock" },
    "exit-on-error": { type: "boolean", summary: "Exit 1 when a render fails, instead of going on" },
    "allow-outside-workspace": {
      type: "boolean",
      summary: "Let sources and outputs, but not what directives read, lie outside the workspace",
    },
    health: { type: "boolean", summary: "Exit 0 if this workspace's watch is alive and its last render succeeded" },
  },
}).loads(async () => (await import("./commands.ts")).watch);

export const watch: Feature = {
  title: "Context",
  checks: async () => (await import("./checks.ts")).CHECKS,
  commands: [watchCommand],
  settings: Object.values(WATCH),
};
