import { command, directive, type Feature } from "../../core/definitions.ts";
import { INBOX } from "./settings.ts";

const id = {
  type: "string",
  positional: true,
  required: true,
  summary: "A unique start of its id, or `latest`",
} as const;
const unread = { type: "boolean", summary: "Only messages that nobody has read" } as const;
const recipient = {
  type: "string",
  label: "NAME",
  aliases: ["to"],
  summary: "Only messages to this name or to anyone",
} as const;

export const sendCommand = command({
  name: "inbox send",
  summary: "Leave a message in this workspace's inbox",
  details:
    "To reach an agent in another worktree, name that folder with `--workspace`. Secrets are masked before storing.",
  example: 'perseus inbox send "Schema changed" --body "Run the migration first" --from backend',
  params: {
    subject: { type: "string", positional: true, required: true, summary: "One line" },
    body: { type: "string", summary: "The message; `-` reads standard input" },
    recipient: { type: "string", label: "NAME", aliases: ["to"], summary: "By default `inbox.default_recipient`" },
    from: { type: "string", label: "NAME", aliases: ["sender"], summary: "By default `inbox.default_sender`" },
  },
  tool: { params: ["subject", "body", "recipient", "from"], effects: ["write"] },
}).loads(async () => (await import("./commands.ts")).send);

export const listCommand = command({
  name: "inbox list",
  summary: "List this workspace's messages, newest first",
  purpose: "Messages: leave one for whoever works here next",
  insteadOf: ["messages"],
  example: "perseus inbox list --unread",
  params: {
    unread,
    all: { type: "boolean", summary: "Include dismissed messages" },
    recipient,
    limit: { type: "integer", default: 200, min: 0, max: 100_000, summary: "How many messages to list" },
  },
}).loads(async () => (await import("./commands.ts")).list);

export const readCommand = command({
  name: "inbox read",
  summary: "Print a message and mark it read",
  details: "A message has one read mark, whoever reads it.",
  example: "perseus inbox read latest",
  params: { id },
  tool: { params: ["id"], effects: ["write"] },
}).loads(async () => (await import("./commands.ts")).read);

export const dismissCommand = command({
  name: "inbox dismiss",
  summary: "Hide a message from lists and renders; its file stays",
  example: "perseus inbox dismiss 2026-05-18T0930",
  params: { id },
}).loads(async () => (await import("./commands.ts")).dismiss);

export const inboxDirective = directive({
  name: "inbox",
  summary: "This workspace's messages, newest first, without the dismissed ones",
  details: "Marks nothing read. `limit=0` gives only a count, which suits a file that is committed.",
  example: "@inbox unread=true limit=5",
  params: {
    unread,
    recipient,
    limit: { type: "integer", default: 10, min: 0, max: 1000, summary: "How many messages to show" },
    quiet: { type: "boolean", summary: "Print nothing when there are none" },
  },
  effects: ["read"],
  personal: true,
  cacheable: true,
  tool: { params: ["unread", "recipient", "limit"] },
}).loads(async () => (await import("./directives.ts")).inbox);

export const messages: Feature = {
  title: "Working together",
  commands: [sendCommand, listCommand, readCommand, dismissCommand],
  directives: [inboxDirective],
  settings: Object.values(INBOX),
  signals: async () => [(await import("./signal.ts")).SIGNAL],
};
