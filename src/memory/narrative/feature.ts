import { command, directive, type Feature } from "../../core/definitions.ts";
import { MODEL_PARAMS } from "../../services/models/feature.ts";
import { NARRATIVE } from "./settings.ts";

export const updateCommand = command({
  name: "memory update",
  summary: "Add new checkpoints and suggestions to this workspace's narrative",
  details:
    "Every `checkpoint` does this already. With `memory.auto_update` off, run it before `checkpoints.max_keep` more are written. A decision is a sentence of `--notes` with one of: renamed, rejected, switched, decided, constraint, must not, never, always, chose, chosen, replaced. When a model fails, it exits 2 and changes nothing; `--llm none` does without the model.",
  example: "perseus memory update",
  params: MODEL_PARAMS,
}).loads(async () => (await import("./commands.ts")).update);

export const compactCommand = command({
  name: "memory compact",
  summary: "Distil every stored checkpoint again, and drop repeated entries",
  details:
    "What only the narrative still holds is kept, and so is text added by hand. An entry that you deleted comes back if its checkpoint still exists.",
  example: "perseus memory compact",
  params: MODEL_PARAMS,
}).loads(async () => (await import("./commands.ts")).compact);

export const showCommand = command({
  name: "memory show",
  summary: "Print this workspace's narrative file",
  details:
    "Key Decisions starts with those of notes and of the repository's other worktrees and clones. To change one, edit the file that holds it: `perseus vault search` gives its path.",
  example: "perseus memory show",
  params: {},
}).loads(async () => (await import("./commands.ts")).show);

export const statusCommand = command({
  name: "memory status",
  summary: "Show how far the narrative has come, its size and its mode",
  example: "perseus memory status --json",
  params: {},
}).loads(async () => (await import("./status-command.ts")).status);

export const queryCommand = command({
  name: "memory query",
  summary: "Search the narrative and its archive, or put a question about them to a model",
  details: "Prints the entries that hold every word, or else those that hold any, ranked as `vault search` does.",
  example: 'perseus memory query "why Postgres?"',
  params: {
    question: { type: "list", positional: true, required: true, summary: "Words to find, or a question" },
    limit: { type: "integer", min: 1, max: 1000, default: 20, summary: "The most entries to show" },
    ...MODEL_PARAMS,
  },
}).loads(async () => (await import("./query-command.ts")).query);

export const listCommand = command({
  name: "memory federation list",
  summary: "List the subscribed workspaces and the state of their narratives",
  example: "perseus memory federation list",
  params: {},
}).loads(async () => (await import("./federation-commands.ts")).list);

export const subscribeCommand = command({
  name: "memory federation subscribe",
  summary: "Subscribe to the narrative of another workspace on this machine",
  details: "Subscriptions belong to you, so every workspace sees the same list.",
  example: "perseus memory federation subscribe billing ../billing",
  params: {
    alias: { type: "string", positional: true, required: true, summary: "A name of letters, digits, `_` and `-`" },
    path: { type: "string", positional: true, required: true, summary: "The other workspace's folder" },
  },
}).loads(async () => (await import("./federation-commands.ts")).subscribe);

export const unsubscribeCommand = command({
  name: "memory federation unsubscribe",
  summary: "Remove a subscription",
  example: "perseus memory federation unsubscribe billing",
  params: { alias: { type: "string", positional: true, required: true, summary: "The subscription's name" } },
}).loads(async () => (await import("./federation-commands.ts")).unsubscribe);

export const pullCommand = command({
  name: "memory federation pull",
  summary: "Read every enabled subscription's narrative and report on it, changing nothing",
  example: "perseus memory federation pull",
  params: {},
}).loads(async () => (await import("./federation-commands.ts")).pull);

export const memoryDirective = directive({
  name: "memory",
  aliases: ["mb"],
  summary: "This workspace's narrative or one section of it, subscribed narratives, or a search of the vault",
  details:
    "`@memory federation` shows the subscribed narratives. With `mode=search` or `query=` it is `@vault`. A narrative older than `checkpoints.ttl_s` is given with its date.",
  example: "@memory focus=decisions",
  params: {
    focus: {
      type: "string",
      summary: "`arc`, `decisions`, `history` (or `tasks`), `patterns`, `recent`, or the heading of a section of yours",
    },
    mode: { type: "string", choices: ["narrative", "search", "federation"], summary: "By default `narrative`" },
    federation: { type: "boolean", summary: "Show the subscribed narratives instead" },
    alias: { type: "string", summary: "Only this subscription, even a disabled one" },
    include_federation: { type: "boolean", summary: "Add the subscribed narratives under `## Federated Context`" },
    workspace: {
      type: "string",
      summary: "Another workspace. Outside this one, needs `render.allow_outside_workspace`",
    },
    query: { type: "string", summary: "Search: the words to find" },
    k: { type: "integer", min: 1, max: 20, default: 5, summary: "Search: the most notes to show" },
    scope: { type: "string", summary: "Search: only notes of this scope" },
    type: { type: "string", summary: "Search: only notes of this type" },
    ttl: { type: "integer", min: 0, summary: "Short for `@cache ttl=N`" },
    quiet: { type: "boolean", summary: "Print nothing when the narrative or the section is absent or empty" },
  },
  effects: ["read"],
  personal: true,
  cacheable: true,
  ttlOption: "ttl",
  lint: async () => (await import("./federation.ts")).lintMemory,
  resources: ({ query, workspace }) => [
    ...(query === undefined ? [] : [{ kind: "index" as const, value: "vault" }]),
    ...(workspace === undefined ? [] : [{ kind: "directory" as const, value: workspace }]),
  ],
  tool: { params: ["focus", "federation"], summary: "This project's story so far: decisions, history and patterns" },
}).loads(async () => (await import("./directives.ts")).memory);

export const narrative: Feature = {
  title: "Memory",
  checks: async () => (await import("./checks.ts")).CHECKS,
  commands: [
    updateCommand,
    compactCommand,
    showCommand,
    statusCommand,
    queryCommand,
    listCommand,
    subscribeCommand,
    unsubscribeCommand,
    pullCommand,
  ],
  directives: [memoryDirective],
  settings: Object.values(NARRATIVE),
  listeners: [
    {
      event: "reindexed",
      job: "encoding the narrative",
      load: async () => (await import("./searchable.ts")).encodeEntries,
    },
    {
      event: "checkpoint-written",
      job: "updating the narrative",
      when: (ctx) => ctx.setting(NARRATIVE.autoUpdate),
      load: async () => (await import("./update.ts")).followCheckpoint,
    },
  ],
};
