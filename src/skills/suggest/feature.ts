import { command, directive, type Feature } from "../../core/definitions.ts";
import { SUGGESTION_LOG } from "../../memory/suggestion-log/settings.ts";
import { MODEL_PARAMS } from "../../services/models/feature.ts";
import { ORACLE } from "./settings.ts";

export const suggestCommand = command({
  name: "suggest",
  summary: "Rank the skills, agents, commands, scripts and MCP servers that fit a task",
  purpose: "Pick the skill that fits a task",
  details:
    "Works offline, and learns from what was used in this project's conversations and from `oracle accept` and `reject`. " +
    "With `--llm`, a model's answer is printed below the ranking; if the model fails, the ranking is still printed and the exit code is 2.",
  example: 'perseus suggest "summarize recent arxiv papers on RAG"',
  params: {
    task: { type: "list", positional: true, required: true, summary: "What you want to do" },
    limit: { type: "integer", default: 3, min: 1, max: 100, summary: "The most approaches to show" },
    quick: { type: "boolean", summary: "Only the best approach, without checking services" },
    category: { type: "string", label: "NAME", summary: "Only skills of this category" },
    "no-services": { type: "boolean", summary: "Do not check the `@services` of the context source" },
    "no-log": { type: "boolean", summary: "Add nothing to the suggestion log" },
    "for-model": { type: "boolean", summary: "Leave out what only a person may start, as when an assistant asks" },
    prompt: { type: "boolean", summary: "Print a prompt for another model in place of the ranking" },
    ...MODEL_PARAMS,
  },
  tool: { params: ["task", "limit"], fixed: { "no-services": true, "for-model": true }, effects: ["write"] },
}).loads(async () => (await import("./commands.ts")).suggest);

function named(verb: string): { name: string; aliases: string[] } {
  return { name: `oracle ${verb}`, aliases: [`guide ${verb}`, `pythia ${verb}`] };
}

const id = {
  type: "string",
  positional: true,
  required: true,
  summary: "A timestamp, its start, or `latest` for this workspace's newest",
} as const;
const windowParams = {
  "window-days": { type: "integer", min: 0, summary: "Days after each suggestion to look at" },
  "window-checkpoints": { type: "integer", min: 0, summary: "Checkpoints after each suggestion to look at" },
  "dry-run": { type: "boolean", summary: "Report without changing the log" },
} as const;

export const acceptCommand = command({
  ...named("accept"),
  summary: "Mark a suggestion as right, so that `suggest` learns from it",
  details: "When the start of a timestamp fits several entries, the oldest is taken and named.",
  example: "perseus oracle accept latest --choice release-notes",
  params: {
    id,
    choice: { type: "string", label: "NAME", summary: "The approach that was right, as `name` or `kind:name`" },
  },
}).loads(async () => (await import("./label-commands.ts")).accept);

export const rejectCommand = command({
  ...named("reject"),
  summary: "Mark a suggestion as wrong",
  example: "perseus oracle reject latest",
  params: { id },
}).loads(async () => (await import("./label-commands.ts")).reject);

export const logCommand = command({
  ...named("log"),
  summary: "List this workspace's suggestions, newest first",
  example: "perseus oracle log --unlabeled",
  params: {
    limit: { type: "integer", default: 20, min: 0, max: 100_000, summary: "How many entries to list" },
    unlabeled: { type: "boolean", aliases: ["unlabelled"], summary: "Only entries neither accepted nor rejected" },
    all: { type: "boolean", summary: "Include other workspaces" },
  },
}).loads(async () => (await import("./label-commands.ts")).log);

export const exportCommand = command({
  ...named("export"),
  summary: "Write the accepted suggestions of every workspace as training data",
  example: "perseus oracle export --format alpaca --output dataset.jsonl",
  params: {
    output: { type: "string", short: "o", label: "FILE", summary: "By default `$P/daedalus_dataset.jsonl`" },
    format: {
      type: "string",
      choices: ["jsonl", "alpaca", "daedalus-patterns"],
      default: "jsonl",
      summary: "`daedalus-patterns` keeps only the first bullet of each answer",
    },
    "include-inferred": { type: "boolean", summary: "Also entries that `infer-labels` accepted" },
  },
}).loads(async () => (await import("./export-command.ts")).exportDataset);

export const inferCommand = command({
  ...named("infer-labels"),
  summary: "Label suggestions by whether later checkpoints mention them",
  details: "It never changes a label that you gave.",
  example: "perseus oracle infer-labels --dry-run",
  params: windowParams,
}).loads(async () => (await import("./annotate-commands.ts")).inferLabels);

export const outcomesCommand = command({
  ...named("outcomes"),
  summary: "Record how the work went after each accepted suggestion",
  example: "perseus oracle outcomes",
  params: windowParams,
}).loads(async () => (await import("./annotate-commands.ts")).outcomes);

export const driftCommand = command({
  ...named("drift"),
  summary: "Compare recent suggestions with earlier ones",
  example: "perseus oracle drift --json",
  params: {},
}).loads(async () => (await import("./drift.ts")).driftReport);

export const driftDirective = directive({
  name: "drift",
  aliases: ["dr"],
  summary: "Acceptance, overlap and length of this workspace's recent suggestions, against earlier ones",
  example: "@drift",
  params: {},
  effects: ["read"],
  personal: true,
}).loads(async () => (await import("./drift.ts")).driftText);

export const suggestions: Feature = {
  title: "Skills",
  checks: async () => (await import("../../memory/suggestion-log/checks.ts")).CHECKS,
  commands: [
    suggestCommand,
    acceptCommand,
    rejectCommand,
    logCommand,
    exportCommand,
    inferCommand,
    outcomesCommand,
    driftCommand,
  ],
  directives: [driftDirective],
  settings: [...Object.values(SUGGESTION_LOG), ...Object.values(ORACLE)],
  listeners: [
    {
      event: "suggestion-labelled",
      job: "updating the suggestion index",
      load: async () => (await import("./index-cache.ts")).followLabel,
    },
    { event: "reindexed", job: "encoding the skills", load: async () => (await import("./index-cache.ts")).catchUp },
  ],
};
