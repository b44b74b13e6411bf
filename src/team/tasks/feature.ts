import { command, directive, type Feature } from "../../core/definitions.ts";
import { TASKS } from "./settings.ts";

const id = {
  type: "string",
  positional: true,
  required: true,
  summary: "The task's id, its number, or a unique start of its id or file name",
} as const;
const status = { type: "string", summary: "Only these, with commas: open, in_progress, blocked, completed" } as const;
const scope = { type: "string", summary: "Only these scopes, with commas" } as const;
const limit = { type: "integer", default: 50, min: 0, max: 10_000, summary: "How many tasks to list" } as const;
const holder = { type: "string", label: "NAME", summary: "Refuse when someone else holds the claim" } as const;

export const addCommand = command({
  name: "agora add",
  summary: "Add a task, or a whole plan, to the board in `tasks/`",
  details:
    "The id is the next number and a random part, so tasks added in two clones merge without a clash. A task of a plan may have `title`, `name`, `body`, `scope`, `agent`, `approval`, `changes`, `accept` and `depends_on`.",
  example: 'perseus agora add "Backfill the carts" --scope small --depends-on task-03',
  params: {
    title: { type: "string", positional: true, summary: "What is to be done, in one line" },
    body: { type: "string", summary: "The details, in markdown; `-` reads standard input" },
    scope: { type: "string", default: "medium", summary: "Its size, such as small, medium or large" },
    "depends-on": { type: "list", label: "ID", summary: "A task that must be completed first" },
    agent: { type: "string", label: "NAME", summary: "The agent that does it" },
    approval: { type: "boolean", summary: "A person must approve its start" },
    accept: { type: "list", label: "TEXT", summary: "What must hold when it is done" },
    plan: {
      type: "string",
      label: "YAML",
      summary: "Many tasks, all or none: a list with these keys, and a `name` to depend on; `-` reads standard input",
    },
  },
  tool: { params: ["title", "body", "depends-on", "agent", "approval", "accept", "plan"], effects: ["write"] },
}).loads(async () => (await import("./commands.ts")).add);

export const listCommand = command({
  name: "agora list",
  aliases: ["agora status"],
  summary: "List the tasks by status, with claims made in any worktree",
  purpose: "Tasks: add, claim and complete them, or run them side by side",
  insteadOf: ["tasks", "task", "todo"],
  example: "perseus agora list --status open,blocked",
  params: { status, scope, limit },
}).loads(async () => (await import("./commands.ts")).list);

export const nextCommand = command({
  name: "agora next",
  summary: "List the open, unclaimed tasks whose dependencies are completed",
  example: "perseus agora next --limit 1 --json",
  params: { scope, limit },
  tool: { params: [], effects: ["read"] },
}).loads(async () => (await import("./commands.ts")).next);

export const showCommand = command({
  name: "agora show",
  summary: "Print one task in full",
  example: "perseus agora show task-04",
  params: { id },
  tool: { params: ["id"], effects: ["read"] },
}).loads(async () => (await import("./commands.ts")).show);

export const claimCommand = command({
  name: "agora claim",
  summary: "Take a task and mark it in progress",
  details: [
    "One claim wins across all worktrees of the repository. The others exit 1, even under the same name. Claiming a task that still waits for a dependency succeeds with a warning.",
    "A claim outlasts `git stash`. It ends with a release from any worktree, a hand edit, a switch of branch or the removal of its worktree. No command edits another worktree's copy of a task.",
  ].join("\n\n"),
  example: "perseus agora claim task-04 --agent backend",
  params: { id, agent: { type: "string", required: true, label: "NAME", summary: "Who takes it" } },
  tool: { params: ["id", "agent"], effects: ["write"] },
}).loads(async () => (await import("./commands.ts")).claim);

export const releaseCommand = command({
  name: "agora release",
  summary: "Give up a claim, made in any worktree, and open the task again",
  example: "perseus agora release task-04",
  params: { id, agent: holder },
  tool: { params: ["id", "agent"], effects: ["write"] },
}).loads(async () => (await import("./commands.ts")).release);

export const completeCommand = command({
  name: "agora complete",
  summary: "Mark a task completed today",
  details: "In the other worktrees, its dependants wait until it is merged there.",
  example: "perseus agora complete task-04",
  params: { id, agent: holder },
  tool: { params: ["id", "agent"], effects: ["write"] },
}).loads(async () => (await import("./commands.ts")).complete);

export const agoraDirective = directive({
  name: "agora",
  aliases: ["ag"],
  summary: "The task board as a table, with claims made in any worktree",
  details: "Past the limit, completed tasks are the first to be left out.",
  example: "@agora status=open,in_progress",
  params: { status, scope, limit, quiet: { type: "boolean", summary: "Print nothing when no task matches" } },
  effects: ["read"],
  personal: true,
  cacheable: true,
  tool: { params: ["status"] },
}).loads(async () => (await import("./directives.ts")).agora);

export const tasks: Feature = {
  title: "Working together",
  commands: [addCommand, listCommand, nextCommand, showCommand, claimCommand, releaseCommand, completeCommand],
  directives: [agoraDirective],
  settings: Object.values(TASKS),
  signals: async () => [(await import("./signal.ts")).SIGNAL],
};
