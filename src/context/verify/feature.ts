import { command, type Feature } from "../../core/definitions.ts";

export const verifyCommand = command({
  name: "verify",
  summary: "Find what instructions and notes say that is no longer true of the repository",
  purpose: "Verify: find instructions and notes that are out of date",
  insteadOf: ["stale"],
  details: [
    "Checks paths, globs, links, imports, scripts, targets, symbols, tool versions and the package manager. Exits 1 on a finding. `<!-- perseus-ignore -->` on a line, or alone above it, silences that line.",
    "It reads instruction files at any depth and what they import, rules, skills, agents, commands, notes and the prose of sources. Any text file may be named.",
    "A path may start at the file's own folder, at any folder above it or at a folder that is named nearby, and it may leave out its first folders. Package names and ignored files are not findings, and a path that git never had is reported only when it clearly belongs to this project. Git's history gives a new name through any number of renames. A script with a new name and the same body counts as renamed. Globs are also checked in a rule's `globs`, `paths` and `applyTo`. `--fix` keeps each file's encoding and line ends.",
    "`--json` gives `findings`, each with `file`, `line`, `column`, `reference`, `kind` and `message`, and perhaps a `suggestion` and `sure: true` when `--fix` would apply it. The kinds are `path`, `link`, `import`, `glob`, `script`, `target`, `symbol`, `version` and `manager`. SARIF is version 2.1.0.",
  ].join("\n\n"),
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
