import { CORE } from "../../core/core-settings.ts";
import { command, directive, type Feature } from "../../core/definitions.ts";

export const renderCommand = command({
  name: "render",
  summary: "Resolve a source's directives into plain markdown",
  details:
    "With no source it renders every target of `.perseus/pack.yaml`, or else `.perseus/context.md`. A directive that fails leaves a warning in its place, and the rest renders.",
  example: "perseus render\nperseus render .perseus/context.md -o AGENTS.md --block",
  params: {
    source: { type: "string", positional: true, summary: "The source file" },
    output: { type: "string", short: "o", label: "FILE", summary: "Write here instead of printing; `-` prints" },
    block: {
      type: "boolean",
      summary: "Keep the result between two marker comments and leave the rest of the file alone",
    },
    budget: {
      type: "integer",
      min: 1,
      label: "BYTES",
      summary: "Leave out whole sections, lowest priority first, until the result fits",
    },
    check: { type: "boolean", summary: "Write nothing, and exit 1 if an output is out of date" },
    strict: { type: "boolean", summary: "On any warning, exit 1 and leave the output as it was" },
    "no-cache": { type: "boolean", summary: "Neither read nor write the disk cache" },
    serial: { type: "boolean", summary: "Run one directive at a time, in source order" },
    quiet: { type: "boolean", short: "q", summary: "Print no summary" },
    format: {
      type: "string",
      default: "md",
      short: "f",
      label: "NAME",
      choices: ["md", "html", "json", "agents-md", "claude-md", "cursorrules", "copilot-instructions"],
      summary: "The form of the result, where the last four name that assistant's file as the output",
    },
    explain: { type: "boolean", summary: "The same as --json" },
  },
}).loads(async () => (await import("./render-command.ts")).render);

export const checkCommand = command({
  name: "check",
  summary: "Find mistakes in a source without running anything",
  details:
    "An error is something that the render will not give as written, and exits 1. A warning may be what you meant. Included sources are checked too.",
  example: "perseus check .perseus/context.md",
  params: {
    source: { type: "string", positional: true, summary: "The source file; by default, those that `render` would use" },
    strict: { type: "boolean", summary: "Exit 1 on warnings too" },
  },
}).loads(async () => (await import("./check-command.ts")).check);

export const restoreCommand = command({
  name: "restore",
  summary: "Bring back a file that Perseus replaced or edited",
  example: "perseus restore AGENTS.md",
  params: {
    file: { type: "string", positional: true, required: true, summary: "The file to restore" },
    list: { type: "boolean", summary: "List its saved copies instead" },
    copy: { type: "integer", min: 1, summary: "Restore this copy instead of the newest" },
  },
}).loads(async () => (await import("./restore-command.ts")).restore);

export const graphCommand = command({
  name: "graph",
  summary: "List a source's directives and what they name, without running anything",
  example: "perseus graph .perseus/context.md --json",
  params: {
    source: { type: "string", positional: true, summary: "The source file; by default `.perseus/context.md`" },
  },
}).loads(async () => (await import("./graph-command.ts")).graph);

export const promptDirective = directive({
  name: "prompt",
  summary: "A note to the assistant, shown as a callout that names Perseus",
  details: "Its body is not resolved.",
  example: "@prompt\nThese values were read just now; do not check them again.\n@end",
  params: {},
  form: "block",
  effects: [],
  personal: false,
}).loads(async () => (await import("./directives.ts")).prompt);

export const constraintDirective = directive({
  name: "constraint",
  summary: "A rule, as one row of a table at the end of the document",
  example: '@constraint id="no-friday" severity="error"\nNever deploy on a Friday.\n@end',
  params: {
    id: { type: "string", summary: "The rule's name" },
    severity: { type: "string", summary: "Shown in capitals; `info` when left out" },
  },
  form: "block",
  effects: [],
  personal: false,
  gatherUnder: "| ID | Severity | Rule |\n|---|---|---|",
}).loads(async () => (await import("./directives.ts")).constraint);

export const documents: Feature = {
  title: "Context",
  commands: [renderCommand, checkCommand, graphCommand, restoreCommand],
  directives: [promptDirective, constraintDirective],
  settings: Object.values(CORE),
};
