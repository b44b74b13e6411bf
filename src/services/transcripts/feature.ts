import { command, directive, type Feature } from "../../core/definitions.ts";
import { MAX_HANDOFF_TOKENS, MAX_LISTED, SELECTION, TRANSCRIPTS } from "./settings.ts";

const { from } = SELECTION;

export const handoffCommand = command({
  name: "handoff",
  summary: `Say where the last conversation stopped, in any assistant, in at most ${MAX_HANDOFF_TOKENS} estimated tokens`,
  purpose: "Resume: say where the last conversation stopped, in any assistant",
  insteadOf: ["resume", "continue"],
  details:
    "Quotes its goal, corrections and decisions, open to-do list, files changed, commands still failing and last reply. It takes this worktree's last piece of work, else a sibling worktree's, and names other recent threads. No model is used.",
  example: "perseus handoff --from claude-code",
  params: {
    from,
    session: { type: "string", label: "ID", summary: "This conversation, by its id or the start of it" },
  },
}).loads(async () => (await import("./commands.ts")).handoff);

export const listCommand = command({
  name: "sessions list",
  summary: "List this project's conversations with every assistant, newest first",
  purpose: "Conversations: list, read and search those with every assistant",
  insteadOf: ["conversations", "history"],
  example: "perseus sessions list --from codex",
  params: SELECTION,
}).loads(async () => (await import("./commands.ts")).list);

export const showCommand = command({
  name: "sessions show",
  summary: "Print a conversation's messages and tool calls, with secrets masked",
  example: "perseus sessions show 9d3a7d57",
  params: {
    id: { type: "string", positional: true, required: true, summary: "Its id, or the start of it" },
    from,
    limit: { type: "integer", min: 1, max: 10_000, default: 100, summary: "How many of the last items to show" },
    around: {
      type: "integer",
      min: 1,
      label: "N",
      summary: "Only this message, as `recall` numbers it, and three on each side",
    },
    here: { type: "boolean", summary: "Refuse another project's conversation" },
  },
  tool: {
    params: ["id", "around", "limit"],
    fixed: { here: true },
    effects: ["read"],
    summary: "Read an earlier conversation around a message that perseus_recall found",
  },
}).loads(async () => (await import("./commands.ts")).show);

export const sessionDirective = directive({
  name: "session",
  aliases: ["sess"],
  summary: "This project's recent conversations with every assistant: start time, assistant and title",
  example: '@session count=3 topic="billing"',
  params: {
    count: { type: "integer", min: 0, max: MAX_LISTED, summary: "How many. By default `render.session_digest_count`" },
    topic: { type: "string", summary: "Text that the title or one of the first 20 messages must hold" },
  },
  effects: ["read"],
  personal: true,
  cacheable: true,
  tool: {},
}).loads(async () => (await import("./directives.ts")).session);

export const handoffDirective = directive({
  name: "handoff",
  summary: `Where the last conversation stopped, as quoted history in at most ${MAX_HANDOFF_TOKENS} estimated tokens`,
  example: "@handoff",
  params: { from },
  effects: ["read"],
  personal: true,
  tool: { params: [] },
}).loads(async () => (await import("./directives.ts")).handoff);

export const transcripts: Feature = {
  title: "Memory",
  commands: [handoffCommand, listCommand, showCommand],
  directives: [sessionDirective, handoffDirective],
  settings: Object.values(TRANSCRIPTS),
};
