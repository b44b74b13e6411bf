import { command, directive, type Feature } from "../../core/definitions.ts";
import { FACTS_BUDGET, MAX_CAPTURED, VAULT } from "./settings.ts";

const FILTERS = {
  type: { type: "string", summary: "Only notes of this type" },
  scope: { type: "string", summary: "Only notes with this scope label" },
} as const;

const NOTE_ID = { type: "string", positional: true, required: true, summary: "The note's id, or its file" } as const;

export const addCommand = command({
  name: "vault add",
  summary: "Keep a note for this repository, in all of its worktrees",
  purpose: "Notes: keep and find what the project has learnt",
  insteadOf: ["remember", "note", "memory add"],
  details:
    "Secrets are masked first. A text that repeats a note is not stored again: you get that note's id, with `duplicate: true`. It is stored if it differs in any letter, or brings a new title, type, scope, tag or reach, and then a close note is named as `similar`.",
  example: 'perseus vault add "Staging is reset every night at 02:00 UTC" --type fact --tag staging',
  params: {
    text: { type: "list", positional: true, required: true, summary: "The note, or `-` to read standard input" },
    title: { type: "string", summary: "By default the first line" },
    type: { type: "string", summary: "Such as `fact` or `decision`. By default `note`" },
    tag: { type: "list", summary: "A word to find it by" },
    scope: { type: "string", summary: "A label to filter by, such as a part of the project" },
    supersedes: { type: "list", label: "ID", summary: "A note that this one replaces in searches" },
    cite: { type: "list", label: "PATH", summary: "A file that the note rests on, besides those that it names" },
    shared: { type: "boolean", summary: "Keep it in `.perseus/notes/`, for the team to commit" },
    global: { type: "boolean", summary: "Find it in every project" },
  },
  tool: {
    params: ["text", "title", "type", "tag", "supersedes", "cite", "shared"],
    effects: ["write"],
    summary: "Keep a fact or decision for later conversations. To correct a note, give its id in `supersedes`",
  },
}).loads(async () => (await import("./write-commands.ts")).add);

export const searchCommand = command({
  name: "vault search",
  summary: "Find notes by words, code tokens or a whole question",
  insteadOf: ["memory search"],
  details:
    "Notes with the whole phrase come first, then those with all its code tokens, such as `C++` or `lib/db.ts`, and then the rest by words and meaning. The narratives of this repository are searched too. Words in double quotes must appear as that phrase. Put a query that starts with a dash after `--`. A `score` compares the results of one search only.",
  example: 'perseus vault search "how do we roll back a deployment?"',
  params: {
    query: { type: "list", positional: true, required: true, summary: "What to look for" },
    limit: { type: "integer", default: 10, min: 1, max: 1000, summary: "How many notes to show" },
    ...FILTERS,
  },
}).loads(async () => (await import("./commands.ts")).search);

export const showCommand = command({
  name: "vault show",
  summary: "Print one note, even a superseded one",
  example: "perseus vault show staging-is-reset-every-3fa91c07be",
  params: { id: NOTE_ID },
  tool: { params: ["id"], effects: ["read"] },
}).loads(async () => (await import("./commands.ts")).show);

export const forgetCommand = command({
  name: "vault forget",
  summary: "Take a note out of the vault",
  insteadOf: ["forget"],
  details:
    "Its file moves to `forgotten/` in the state folder. Move it back to undo this. A note that it superseded is found again. When two files have one id, name the file.",
  example: "perseus vault forget staging-is-reset-every-3fa91c07be",
  params: { id: NOTE_ID },
  tool: { params: ["id"], effects: ["write"], summary: "Take out a note that no longer holds. The user can undo it" },
}).loads(async () => (await import("./write-commands.ts")).forget);

export const listCommand = command({
  name: "vault list",
  summary: "List the notes that are found here, newest first",
  insteadOf: ["notes", "knows", "memory review"],
  example: "perseus vault list --type decision",
  params: {
    limit: { type: "integer", min: 1, summary: "How many notes to show. By default 50, or 1000 with `--json`" },
    ...FILTERS,
    superseded: { type: "boolean", summary: "Include superseded notes" },
  },
}).loads(async () => (await import("./commands.ts")).list);

export const reindexCommand = command({
  name: "vault reindex",
  summary: "Build the search index again, and report notes that have a problem",
  insteadOf: ["memory index"],
  details:
    "Searches notice changed files by themselves, but work out the meaning of only a few at a time. This does them all: notes, skills, the narrative, conversations and the archive.",
  example: "perseus vault reindex",
  params: {},
}).loads(async () => (await import("./commands.ts")).reindex);

export const vaultDirective = directive({
  name: "vault",
  summary: "The notes that match a query",
  details:
    "Gives the notes that hold the exact phrase or, when none does, the best matches for its terms. Under `@cache` it notices changes to the notes that it showed, and files added to the folders that `vault add` writes to.",
  example: '@vault query="database migration" k=3',
  params: {
    query: { type: "string", positional: true, required: true, summary: "What to look for" },
    k: { type: "integer", default: 5, summary: "How many notes to show, from 1 to 20" },
    ...FILTERS,
  },
  effects: ["read"],
  personal: true,
  cacheable: true,
  resources: () => [{ kind: "index", value: "vault" }],
  tool: { params: ["query", "k", "type"], summary: "Search the notes kept for this repository" },
}).loads(async () => (await import("./recall.ts")).recall);

export const factsDirective = directive({
  name: "facts",
  summary: "The notes of type `fact`, newest first: the memory that is always loaded",
  details:
    "It reaches a file that git would commit only with `shared=true`. The session-start hook adds your own facts by itself.",
  example: "@facts shared=true budget=1000",
  params: {
    budget: { type: "integer", default: FACTS_BUDGET, min: 100, max: 100_000, summary: "The most bytes to print" },
    shared: { type: "boolean", summary: "Only the facts that are kept in the repository" },
    scope: FILTERS.scope,
    quiet: { type: "boolean", summary: "Print nothing when there are none" },
  },
  effects: ["read"],
  personal: ({ shared }) => !shared,
  cacheable: true,
  resources: () => [{ kind: "index", value: "vault" }],
}).loads(async () => (await import("./facts.ts")).facts);

export const captureDirective = directive({
  name: "capture",
  summary: "Copy this workspace's latest checkpoints into the vault, each one once",
  details:
    "A captured note that you edit or forget stays that way. Perseus never runs `perseus_vault.command`, and ignores `perseus_vault.enabled`.",
  example: "@capture limit=3",
  params: {
    limit: {
      type: "integer",
      min: 1,
      max: MAX_CAPTURED,
      summary: "How many checkpoints. By default `perseus_vault.capture.limit`",
    },
  },
  effects: ["read", "write"],
  personal: true,
}).loads(async () => (await import("./capture.ts")).capture);

const loadCapture = async () => (await import("./capture.ts")).captureAutomatically;

export const vault: Feature = {
  title: "Memory",
  commands: [addCommand, searchCommand, showCommand, listCommand, forgetCommand, reindexCommand],
  directives: [vaultDirective, factsDirective, captureDirective],
  settings: Object.values(VAULT),
  notes: async () => (await import("./verified.ts")).notesToVerify,
  listeners: [
    {
      event: "checkpoint-written",
      job: "vault capture",
      when: (ctx) => ctx.setting(VAULT.capture) && ctx.setting(VAULT.captureOnCheckpoint),
      load: loadCapture,
    },
    {
      event: "narrative-updated",
      job: "vault capture",
      when: (ctx) => ctx.setting(VAULT.capture) && ctx.setting(VAULT.captureOnUpdate),
      load: loadCapture,
    },
  ],
};
