import { command, type Feature } from "../../core/definitions.ts";
import { ARCHIVE, vaultParam as vault } from "./settings.ts";

export const initCommand = command({
  name: "archive init",
  summary: "Make an Obsidian vault for conversations and the facts drawn from them",
  details: "Adds the folders, review criteria, plugin list and home note that are missing. It replaces nothing.",
  example: "perseus archive init --vault ~/Brain",
  params: { vault },
}).loads(async () => (await import("./init.ts")).init);

export const exportCommand = command({
  name: "archive export",
  summary: "Write every assistant's new and changed conversations into the Obsidian vault, with secrets masked",
  purpose: "Obsidian: export conversations, and review the facts drawn from them",
  insteadOf: ["obsidian", "export"],
  details: "Each conversation, of any project, has one note under `Daily/`. Text that you added to a note is kept.",
  example: "perseus archive export --vault ~/Brain",
  params: {
    vault,
    force: { type: "boolean", summary: "Unchanged ones too: restores deleted notes, applies new redaction patterns" },
    schedule: { type: "boolean", summary: "Have the system's scheduler run this hourly, instead of running it now" },
    unschedule: { type: "boolean", summary: "Remove that job" },
    scheduler: {
      type: "string",
      choices: ["cron", "systemd", "launchd", "schtasks"],
      summary: "By default the system's own",
    },
  },
}).loads(async () => (await import("./commands.ts")).exportAll);

export const indexCommand = command({
  name: "archive index",
  summary: "Keep a note in the Obsidian vault for each project, skill and agent",
  details: "A project's note holds its narrative and links to its conversations. Only managed blocks are rewritten.",
  example: "perseus archive index --vault ~/Brain",
  params: { vault },
}).loads(async () => (await import("./index-notes.ts")).index);

export const digestCommand = command({
  name: "archive digest",
  summary: "Write today's digest: the topics that rose this week, and the notes that best fit a query",
  details: "Ranks by the built-in search, or by a model's embeddings when `archive.embed_model` is set.",
  example: "perseus archive digest offline agents --vault ~/Brain",
  params: {
    query: { type: "list", positional: true, summary: "What to rank by. By default the rising topics" },
    vault,
    limit: { type: "integer", min: 1, max: 100, default: 8, summary: "The most notes to list" },
  },
}).loads(async () => (await import("./digest.ts")).digest);

export const statusCommand = command({
  name: "archive status",
  summary: "Count what is exported, what waits for export or review, and what has gone stale",
  example: "perseus archive status --vault ~/Brain",
  params: { vault },
}).loads(async () => (await import("./status.ts")).status);

export const archive: Feature = {
  title: "Memory",
  commands: [initCommand, exportCommand, indexCommand, digestCommand, statusCommand],
  settings: Object.values(ARCHIVE),
  recalls: async (ctx) =>
    ctx.setting(ARCHIVE.vault) ? (await import("./recall-source.ts")).archivedThreads : undefined,
  listeners: [
    {
      event: "reindexed",
      job: "encoding the archive",
      when: (ctx) => Boolean(ctx.setting(ARCHIVE.vault)) && !ctx.setting(ARCHIVE.embedModel),
      load: async () => (await import("./digest.ts")).encodeArchive,
    },
  ],
};
