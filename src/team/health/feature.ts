import { command, directive, type Feature } from "../../core/definitions.ts";
import { HEALTH } from "./settings.ts";

const healthCommand = command({
  name: "health",
  summary: "Report stale or repeated checkpoints, an overlong context source, old completed tasks and repeated memory",
  details:
    "It looks at this workspace only, leaves out automatic checkpoints, changes nothing, and exits 0 whatever it finds. In `--json`, each finding's `kind` is `stale_checkpoints`, `duplicate_checkpoints`, `context_size`, `old_completed_tasks` or `repeated_across_tiers`. The last is a statement of three or more words that two of these hold: the facts, the memory bank (`.perseus/memory-bank/` or `.pantheon/memory-bank/`) and the latest checkpoint. Case, punctuation, plurals and filler words make no difference; a number or a negation does.",
  example: "perseus health",
  params: {},
}).loads(async () => (await import("./commands.ts")).health);

const healthDirective = directive({
  name: "health",
  summary: "The report of `perseus health`: one line when all is well",
  details: "It compares the tiers of memory only in a project that has a memory bank.",
  example: "@health",
  params: {},
  effects: ["read"],
  personal: true,
}).loads(async () => (await import("./directives.ts")).health);

export const health: Feature = {
  title: "Working together",
  checks: async () => (await import("./checks.ts")).CHECKS,
  commands: [healthCommand],
  directives: [healthDirective],
  settings: Object.values(HEALTH),
  signals: async () => [(await import("./signal.ts")).SIGNAL],
};
