import { command, type Feature } from "../../core/definitions.ts";
import { MODEL_PARAMS } from "../../services/models/feature.ts";

export const suggestCommand = command({
  name: "suggest",
  summary: "Rank the skills, agents, commands and scripts that fit a task",
  details:
    "Works offline, and learns from `oracle accept` and `oracle reject`. With `--llm`, a model's answer is printed " +
    "below the ranking; if the model fails, the ranking is still printed and the exit code is 2.",
  example: 'perseus suggest "summarize recent arxiv papers on RAG"',
  params: {
    task: { type: "list", positional: true, required: true, summary: "What you want to do" },
    limit: { type: "integer", default: 3, min: 1, max: 100, summary: "The most approaches to show" },
    quick: { type: "boolean", summary: "Only the best approach, without checking services" },
    category: { type: "string", label: "NAME", summary: "Only skills of this category" },
    "no-services": { type: "boolean", summary: "Do not check the `@services` of the context source" },
    "no-log": { type: "boolean", summary: "Add nothing to the suggestion log" },
    prompt: { type: "boolean", summary: "Print a prompt for another model in place of the ranking" },
    ...MODEL_PARAMS,
  },
  tool: { params: ["task", "limit"], fixed: { "no-services": true }, effects: ["write"] },
}).loads(async () => (await import("./commands.ts")).suggest);

export const recommender: Feature = {
  title: "Suggestions",
  commands: [suggestCommand],
  listeners: [
    {
      event: "suggestion-labelled",
      job: "updating the suggestion index",
      load: async () => (await import("./index-cache.ts")).followLabel,
    },
  ],
};
