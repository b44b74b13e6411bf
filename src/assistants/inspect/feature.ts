import { command, type Feature } from "../../core/definitions.ts";

export const inspectCommand = command({
  name: "inspect",
  summary: "Show what an assistant will load from this folder, and what goes wrong on the way",
  purpose: "Show what each assistant will load, and what goes wrong on the way",
  insteadOf: ["preview", "prompt-size"],
  details:
    "It lists each context file with its tokens, estimated at 3.5 bytes each. It reports a file that is hidden, cut off or at least half repeated, an import that fails, a hook or file that is not read from this folder, a phrase for which Hermes drops a file, and a list of skills that is too long. To measure the hook it renders the context, without the changes.\n\nIt does not know of a limit that you raised in the assistant's own settings, or of rules in subfolders of a rules folder.",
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
