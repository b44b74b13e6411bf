import { command, type Feature } from "../../core/definitions.ts";
import { ARCHIVE, vaultParam } from "../export/settings.ts";

export const consolidateCommand = command({
  name: "archive consolidate",
  summary: "List the facts that are worth remembering, and record what you ticked or deleted",
  details:
    "Rewrites `Memory-Review/Promotion-Candidates.md`, which shows the queue of `perseus review` for all projects, with what the daily notes, checkpoint decisions and both Supermemory files add. It never writes an assistant's memory: `archive promote` does.",
  example: "perseus archive consolidate --vault ~/Brain",
  params: { vault: vaultParam, "dry-run": { type: "boolean", summary: "Count without writing" } },
}).loads(async () => (await import("./commands.ts")).consolidateVault);

export const reviewCommand = command({
  name: "archive review",
  summary: "Approve or reject the waiting facts one by one, each with its source",
  details:
    "Answer `y` to approve, `g` to approve for every project, `n` to reject, `s` or nothing to skip, and `q` to stop. Each answer is saved at once. Answers can be piped in, one on each line, and `TAG y` answers for one fact by its tag. `--json` lists the waiting facts and asks nothing.",
  example: "perseus archive review",
  decides: { act: "review memory" },
  params: { vault: vaultParam },
}).loads(async () => (await import("./review.ts")).review);

export const promoteCommand = command({
  name: "archive promote",
  summary: "Give the facts that you ticked to your assistants",
  details:
    'By default each becomes a `fact` note, which reaches every assistant through `@facts` and the session hook. The Hermes targets add to `MEMORY.md` or `USER.md` under Hermes\'s lock and within its size limit. A fact goes to each target once.\n\nA fact belongs to a project when it was stated only there, and is a checkpoint\'s decision or speaks of "we", "this repo", the project\'s name or a path. In Hermes it then starts "In PROJECT:". A fact is refused, with exit code 1, when it does not fit, reads like an injected instruction, holds a secret or belongs to a missing folder.',
  example: "perseus archive promote --to hermes-user --dry-run",
  decides: { act: "promote memory", unless: "dry-run" },
  params: {
    tags: { type: "list", positional: true, label: "TAG", summary: "Only these ticked facts, even if promoted before" },
    to: {
      type: "string",
      choices: ["vault", "hermes-memory", "hermes-user"],
      default: "vault",
      summary: "Where they go",
    },
    "dry-run": { type: "boolean", summary: "Show what would be added" },
    vault: vaultParam,
  },
}).loads(async () => (await import("./promote.ts")).promote);

export const archiveReview: Feature = {
  title: "Memory",
  commands: [consolidateCommand, reviewCommand, promoteCommand],
  listeners: [
    {
      event: "queue-opened",
      job: "reading the Obsidian vault's decisions",
      when: (ctx) => Boolean(ctx.setting(ARCHIVE.vault)),
      load: async () => (await import("./old-formats.ts")).carryDecisionsToQueue,
    },
    {
      event: "queue-changed",
      job: "updating the Obsidian checklist",
      when: (ctx) => Boolean(ctx.setting(ARCHIVE.vault)),
      load: async () => (await import("./commands.ts")).followQueue,
    },
  ],
};
