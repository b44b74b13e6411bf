import { command, type Feature } from "../../core/definitions.ts";

const showCommand = command({
  name: "trust show",
  aliases: ["trust"],
  summary: "Show the gates in force, and what this workspace's config asks you to approve",
  purpose: "Approve what this project's config asks for, such as running commands",
  details:
    "A key is `approved`, `waiting` (never approved) or `lapsed` (approved before a guarded key was added or changed). Only approved keys count, but shutting a gate or keeping more history needs no approval. The report is masked by the built-in rules alone, so that a workspace's patterns cannot disguise what it asks for.",
  example: "perseus trust",
  params: {},
}).loads(async () => (await import("./commands.ts")).show);

const allowCommand = command({
  name: "trust allow",
  summary: "Approve what this workspace's config asks for",
  details:
    "The approval covers this worktree and these values. It follows the worktree when that moves, and passes to no other clone. It lapses when a guarded key is added or changed, or a link in a path setting is repointed. Other edits keep it.",
  example: "perseus trust allow",
  decides: { act: "trust a workspace" },
  params: {},
}).loads(async () => (await import("./commands.ts")).allow);

const denyCommand = command({
  name: "trust deny",
  summary: "Withdraw this workspace's approval",
  example: "perseus trust deny",
  params: {},
}).loads(async () => (await import("./commands.ts")).deny);

export const trust: Feature = { title: "Set-up", commands: [showCommand, allowCommand, denyCommand] };
