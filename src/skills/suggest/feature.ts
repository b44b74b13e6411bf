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
    "The score is relevance, from 0 to 1, times the `factors` that `--json` lists. A missing program or variable, another platform or a service that is down gives 0.4, and a doubtful service 0.8. " +
    "Age, size, recent outcomes and whether the job recurs each move it by 4% at most. Services are those of the top-level `@services` in `.perseus/context.md`, within a render's gates. " +
    "An approach is listed from a relevance of 0.27, with those that have half of the best usable one's. Two stars start at a score of 0.38 and three at 0.5. " +
    "`confident` means three stars, a lead of 15%, and that the task shares two words with the approach or says its name. " +
    "`--prompt` prints the task, the ranking, the 40 next nearest entries, service health and recent checkpoints. " +
    "`--llm` sends that, and prints and logs the answer; if the model fails, the ranking is still printed and the exit code is 2.",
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
  details:
    "The task joins the first approach that the response names, or the `--choice`, which then counts against the first. " +
    "A project's own skills learn nothing from other workspaces' labels. When the start of a timestamp fits several entries, the oldest is taken and named.",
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
  details: "Entries that name no workspace count as every workspace's, here and for `latest` and `oracle drift`.",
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
  details:
    "The data is for the model behind `--llm daedalus`, and secrets are masked. A line is `{prompt, completion, label_source}`, or for `alpaca` `{instruction, input, output, label_source}`. " +
    "The task stands in for an empty prompt, and a choice replaces the response.",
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
  details:
    "It reads the first checkpoints after each suggestion in its workspace, apart from automatic ones. One that holds a word of the choice or response, or its stem, gives `inferred_accept`; two without give `inferred_reject`. " +
    "Such a label counts half. It never changes a label that you gave, and never withdraws an acceptance, since checkpoints get pruned.",
  example: "perseus oracle infer-labels --dry-run",
  params: windowParams,
}).loads(async () => (await import("./annotate-commands.ts")).inferLabels);

export const outcomesCommand = command({
  ...named("outcomes"),
  summary: "Record how the work went after each accepted suggestion",
  details:
    "Work is completed by a later checkpoint whose status says complete, done, shipped, merged, closed or resolved, or whose text says task completed, work completed, merged to main or shipped. " +
    "Its error rate is the share of checkpoints that mention an error, failure, exception, traceback, block or regression. " +
    "An outcome weighs 1 − error rate when completed, and −0.5 − error rate ÷ 2 when not. The ten words with the largest mean weights are the hints that `suggest` uses, and an acceptance with a bad outcome counts half.",
  example: "perseus oracle outcomes",
  params: windowParams,
}).loads(async () => (await import("./annotate-commands.ts")).outcomes);

export const driftCommand = command({
  ...named("drift"),
  summary: "Compare recent suggestions with earlier ones",
  details:
    "It gives the share accepted, the Jaccard overlap of the responses' words, and their mean length, which stands for a model's confidence. The `guide.drift_*` settings hold the periods and the thresholds of a verdict.",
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
