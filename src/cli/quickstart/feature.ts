import { initCommand } from "../../context/documents/feature.ts";
import { command, type Feature } from "../../core/definitions.ts";

export const quickstartCommand = command({
  name: "quickstart",
  summary: "Set a project up in one step, and say what each assistant will be told and what to commit",
  purpose: "Start here: set up this project for the assistants that you use",
  insteadOf: ["setup", "start", "onboard"],
  details:
    "Runs `init`, `install` and `render`. A source that exists is kept, with its pack, so a second run only brings things up to date. `perseus uninstall` takes the hooks out again.",
  example: "perseus quickstart\nperseus quickstart --target claude-code,codex",
  params: {
    ...initCommand.params,
    target: { type: "list", label: "NAME,…", summary: "These assistants, in place of the ones that are found" },
  },
}).loads(async () => (await import("./command.ts")).quickstart);

export const quickstart: Feature = { title: "Set-up", commands: [quickstartCommand] };
