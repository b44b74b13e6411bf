import { command, type Feature } from "../../core/definitions.ts";

export const inspectCommand = command({
  name: "inspect",
  summary: "Show what an assistant will load from this folder, and what goes wrong on the way",
  purpose: "Show what each assistant will load, and what goes wrong on the way",
  insteadOf: ["preview", "prompt-size"],
  details:
    "Lists each context file with its size and estimated tokens, what is hidden, loaded twice or cut off, broken imports, and what the Perseus hook adds. To measure the hook it renders the context.",
  example: "perseus inspect --target codex",
  params: {
    target: {
      type: "string",
      label: "NAME,…",
      summary: "The assistants to look at, or `all`; by default those in use here",
    },
    strict: { type: "boolean", summary: "Exit 1 when there is a problem" },
  },
}).loads(async () => (await import("./command.ts")).inspect);

export const inspection: Feature = {
  title: "Assistants",
  checks: async () => (await import("./checks.ts")).CHECKS,
  commands: [inspectCommand],
};
