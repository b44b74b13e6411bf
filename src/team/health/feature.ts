import { command, directive, type Feature } from "../../core/definitions.ts";
import { HEALTH } from "./settings.ts";

const healthCommand = command({
  name: "health",
  summary: "Report stale or repeated checkpoints, an overlong context source, old completed tasks and repeated memory",
  details: "Looks at this workspace only, changes nothing, and exits 0 whatever it finds.",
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
