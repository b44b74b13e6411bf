import { command, directive, type Feature } from "../../core/definitions.ts";
import { CHECKPOINTS } from "./settings.ts";

export const checkpointCommand = command({
  name: "checkpoint",
  summary: "Save where the work stands, so that the next session can resume it",
  purpose: "Save where the work stands",
  insteadOf: ["save"],
  details:
    "Also records the branch and commit. Secrets are masked before anything is stored. A workspace keeps its newest `checkpoints.max_keep` written checkpoints, and as many automatic ones. If the narrative or the vault fails to take one in, none is pruned until a later checkpoint.",
  example: 'perseus checkpoint --task "Move the cart to Postgres" --status "schema written" --next "run the backfill"',
  params: {
    task: { type: "string", required: true, summary: "What is being worked on" },
    status: { type: "string", summary: "How far it has come" },
    next: { type: "string", summary: "The next step" },
    notes: { type: "string", aliases: ["note"], summary: "Decisions and facts worth keeping" },
  },
  tool: { params: ["task", "status", "next", "notes"], effects: ["write"] },
}).loads(async () => (await import("./commands.ts")).checkpoint);

export const recoverCommand = command({
  name: "recover",
  summary: "Print this workspace's latest checkpoint as YAML, with what has moved in git since",
  details: "Shows it at any age; past `checkpoints.ttl_s` it carries `stale: true`.",
  example: "perseus recover",
  params: {
    global: { type: "boolean", summary: "Take the latest checkpoint of any workspace" },
  },
}).loads(async () => (await import("./commands.ts")).recover);

export const diffCommand = command({
  name: "diff",
  summary: "Show the fields that differ between two checkpoints, by default this workspace's latest two",
  details:
    "A checkpoint is named by its number (0 is the newest), its id, or its file. An id or a file may be another workspace's.",
  example: "perseus diff --old 3 --new 0",
  params: {
    old: { type: "string", aliases: ["a"], label: "CHECKPOINT", default: "1", summary: "The older one" },
    new: { type: "string", aliases: ["b"], label: "CHECKPOINT", default: "0", summary: "The newer one" },
  },
}).loads(async () => (await import("./diff-command.ts")).diff);

export const waypointDirective = directive({
  name: "waypoint",
  aliases: ["wp"],
  summary: "This workspace's latest checkpoint, and what has moved in git since",
  details: "An older checkpoint leaves a one-line note that points to `perseus recover`.",
  example: "@waypoint ttl=86400",
  params: {
    ttl: { type: "integer", min: 0, summary: "The greatest age to show, in seconds. By default `checkpoints.ttl_s`" },
  },
  effects: ["read"],
  personal: true,
  tool: {},
}).loads(async () => (await import("./directives.ts")).waypoint);

export const checkpoints: Feature = {
  title: "Memory",
  checks: async () => (await import("./checks.ts")).CHECKS,
  commands: [checkpointCommand, recoverCommand, diffCommand],
  directives: [waypointDirective],
  settings: Object.values(CHECKPOINTS),
};
