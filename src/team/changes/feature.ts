import { directive, type Feature } from "../../core/definitions.ts";
import { CHANGES } from "./settings.ts";

export const contextDiffDirective = directive({
  name: "context-diff",
  summary: "What is new since the last session: commits, tasks, messages, checkpoints and notes",
  details:
    "The first use records a baseline. A later one replaces it once it is `render.context_diff_min_age_s` old. So give it only to the document that starts a session, and keep it out of files that `render --check` verifies.",
  example: "@context-diff",
  params: {
    reset: { type: "boolean", summary: "Record a new baseline now" },
    quiet: { type: "boolean", summary: "Print nothing when there is nothing new" },
  },
  effects: ["read", "write"],
  personal: true,
  tool: { params: [] },
}).loads(async () => (await import("./context-diff.ts")).contextDiff);

export const worktreesDirective = directive({
  name: "worktrees",
  summary: "Each sibling git worktree's branch, changed files and latest checkpoint",
  details: "Needs no gate: it runs git as `@git` does.",
  example: "@worktrees limit=5",
  params: {
    limit: { type: "integer", default: 8, min: 1, max: 64, summary: "How many worktrees to show" },
    quiet: { type: "boolean", summary: "Print nothing when there are none" },
  },
  effects: ["read"],
  personal: true,
}).loads(async () => (await import("./worktrees.ts")).worktrees);

export const changes: Feature = {
  title: "Working together",
  directives: [contextDiffDirective, worktreesDirective],
  settings: Object.values(CHANGES),
};
