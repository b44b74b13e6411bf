import { integerSetting, listSetting, pathSetting } from "../../core/settings.ts";

/** The assistants that have a reader, as reports and exported notes spell them. */
export const ASSISTANTS = [
  "claude-code",
  "codex",
  "gemini",
  "opencode",
  "hermes",
  "copilot",
  "cline",
  "continue",
  "cursor",
] as const;
/** The kinds of Hermes session whose prompts a program wrote. */
export const UNATTENDED_SOURCES = ["subagent", "cron", "kanban", "tool"];
export const MAX_LISTED = 1000;
export const MAX_HANDOFF_TOKENS = 500;

export const TRANSCRIPTS = {
  sessionsDir: pathSetting(
    "assistant.sessions_dir",
    null,
    "The folder of Hermes's JSON transcripts. By default `sessions` in the Hermes home and in each profile.",
    { aliases: ["hermes.sessions_dir"], env: ["PERSEUS_SESSIONS_DIR", "HERMES_SESSIONS_DIR"] },
  ),
  excluded: listSetting(
    "assistant.exclude_projects",
    [],
    "Folders whose conversations are never read, indexed or exported, with those of their subfolders and worktrees. In a project's own config, `.` is that project.",
    { additive: true, protects: /^assistants?\.exclu/ },
  ),
  digestCount: integerSetting("render.session_digest_count", 5, "How many conversations `@session` lists.", {
    max: MAX_LISTED,
  }),
};

/** The flags of the commands that list conversations. */
export const SELECTION = {
  from: {
    type: "string",
    choices: ASSISTANTS,
    namesAssistant: true,
    label: "ASSISTANT",
    summary: "Only this assistant's conversations",
  },
  all: { type: "boolean", summary: "Those of every project" },
  limit: { type: "integer", min: 1, max: MAX_LISTED, default: 20, summary: "The most conversations to show" },
} as const;
