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
  details:
    "Each conversation, of any project, has one note under `Daily/`. Text that you added to a note is kept. The masking rules of the conversation's own project apply. The output of successful calls is left out, as are subagents' and unattended conversations. It exits 1 when a note could not be written, and the next run tries that one again. A scheduled job keeps the variables that locate transcripts, such as `CODEX_HOME`.",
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
  details:
    "A project's note holds its narrative and links to its conversations. `Skills-Notes/Installed.md` links to your skills and agents, and those of this workspace. Only managed blocks are rewritten, and no note is deleted.",
  example: "perseus archive index --vault ~/Brain",
  params: { vault },
}).loads(async () => (await import("./index-notes.ts")).index);

export const digestCommand = command({
  name: "archive digest",
  summary: "Write today's digest: the topics that rose this week, and the notes that best fit a query",
  details:
    "A topic is a word that you typed in at least 2 conversations in the last 7 days, and in at least twice the share of conversations that it had in the 4 weeks before. Notes are ranked by their title, their first 1,500 characters and the passage around each word of the query. With `archive.embed_model` set, titles and openings are masked and sent to the server of `llm.provider` on every run. Digests, `Memory-Review/`, `Home.md` and hidden folders are never ranked. A second digest on one day replaces the first.",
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
  details:
    "It writes nothing. A fact that has moved to the log is not counted: `archive promote --dry-run` shows those that have yet to be promoted.",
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
