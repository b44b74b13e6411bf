import { command, type Feature } from "../../core/definitions.ts";

export const verifyCommand = command({
  name: "verify",
  summary: "Find what instructions and notes say that is no longer true of the repository",
  purpose: "Verify: find instructions and notes that are out of date",
  insteadOf: ["stale"],
  details:
    "Checks paths, globs, links, imports, scripts, targets, symbols, tool versions and the package manager. Exits 1 on a finding. `<!-- perseus-ignore -->` on a line, or alone above it, silences that line.",
  example: "perseus verify AGENTS.md --fix",
  params: {
    file: {
      type: "list",
      positional: true,
      summary: "By default every file that an assistant is given, and the notes",
    },
    format: {
      type: "string",
      choices: ["text", "github", "sarif"],
      default: "text",
      summary: "The last two are for CI",
    },
    fix: { type: "boolean", summary: "Apply the renames that git saw. `perseus restore` undoes it" },
  },
}).loads(async () => (await import("./commands.ts")).verify);

export const verification: Feature = {
  title: "Context",
  commands: [verifyCommand],
  checks: async () => (await import("./checks.ts")).CHECKS,
};
