import { directive, type Feature } from "../../core/definitions.ts";

export const gitDirective = directive({
  name: "git",
  summary: "The branch, its distance from upstream, changed files, recent commits and any unfinished merge or rebase",
  details:
    "Needs no gate: it runs git read-only, and never a program that the repository's git config names. " +
    "Files carry the letters of `git status --short`, and those that this render writes are left out. " +
    "A submodule shows as changed when its commit differs, not for edits inside it. " +
    "When the workspace is a subfolder, changes outside it are only counted. " +
    "Each git call may take 10 seconds and print 8 MiB.",
  example: "@git commits=3 files=10",
  params: {
    commits: { type: "integer", default: 5, min: 0, max: 100, summary: "How many recent commits to list" },
    files: { type: "integer", default: 15, min: 0, max: 1000, summary: "How many changed files to list" },
  },
  effects: ["read"],
  personal: true,
  slow: true,
  tool: { params: [] },
}).loads(async () => (await import("./directives.ts")).git);

export const git: Feature = { title: "Git", directives: [gitDirective] };
