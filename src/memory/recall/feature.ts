import { command, type Feature } from "../../core/definitions.ts";
import { SELECTION } from "../../services/transcripts/settings.ts";

export const recallCommand = command({
  name: "recall",
  summary: "Search this project's notes, checkpoints, narrative, conversations and archive at once",
  purpose: "Search: find what was said, decided or noted, in any assistant",
  insteadOf: ["search", "find"],
  details:
    "Ranks by words and meaning. A message also counts for those beside it, so a question finds its answer. With `--json`, each result has a `kind`, an `id`, a `time` and a `snippet`.",
  example: 'perseus recall "why did we drop the retry queue?"',
  params: {
    query: { type: "list", positional: true, required: true, summary: "Words, or a whole question" },
    limit: { type: "integer", default: 10, min: 1, max: 200, summary: "How many results to show" },
    all: { type: "boolean", summary: "Search every project" },
  },
  tool: {
    params: ["query", "limit"],
    effects: ["read"],
    summary: "Search this project's notes and earlier conversations, with any assistant, for what was said or decided",
  },
}).loads(async () => (await import("./commands.ts")).recall);

export const searchCommand = command({
  name: "sessions search",
  summary: "Find conversations in which one message or command holds all the words",
  example: "perseus sessions search backfill timeout",
  params: {
    query: { type: "list", positional: true, required: true, summary: "The words, in any letter case" },
    ...SELECTION,
  },
}).loads(async () => (await import("./commands.ts")).searchSessions);

export const recall: Feature = {
  title: "Memory",
  commands: [recallCommand, searchCommand],
  listeners: [
    { event: "reindexed", job: "indexing for recall", load: async () => (await import("./commands.ts")).reindex },
  ],
};
