import { CORE } from "../../core/core-settings.ts";
import { command, directive, type Feature } from "../../core/definitions.ts";

const INIT_PARAMS = {
  dir: { type: "string", positional: true, label: "DIR", summary: "The project folder; by default the current one" },
  profile: { type: "string", label: "NAME", summary: "Set up for one assistant" },
  template: { type: "string", label: "NAME", summary: "Write only this starter source; `--output` adds a pack" },
  output: { type: "string", short: "o", label: "FILE", summary: "The file to render into, from the project folder" },
  "trust-profile": {
    type: "string",
    label: "NAME",
    summary: "The pack's label: strict, balanced (the default) or power-user. It opens no gate",
  },
  "no-pack": { type: "boolean", summary: "Write no pack" },
  force: { type: "boolean", summary: "Replace an existing source and pack, saving each for `perseus restore`" },
  "list-templates": { type: "boolean", summary: "List the templates and write nothing" },
  "list-profiles": { type: "boolean", summary: "List the profiles and write nothing" },
} as const;

export const initCommand = command({
  name: "init",
  summary: "Write a starter source, and a pack that renders it into your assistants' files",
  details:
    "The pack targets AGENTS.md, and CLAUDE.md too where Claude Code would not read AGENTS.md. Hand-written text in those files is kept. `PERSEUS_TEMPLATE_DIR` names a folder of more templates, each at `NAME/.perseus/context.md`.",
  example: "perseus init --profile claude-code",
  params: INIT_PARAMS,
}).loads(async () => (await import("./init-command.ts")).init);

const PACK_PARAMS = {
  manifest: { type: "string", label: "FILE", summary: "The pack, in place of `.perseus/pack.yaml`" },
} as const;

export const packValidateCommand = command({
  name: "pack validate",
  summary: "Check the pack, and exit 1 when it is invalid or missing",
  example: "perseus pack validate --json",
  params: PACK_PARAMS,
}).loads(async () => (await import("./pack-commands.ts")).validate);

export const packShowCommand = command({
  name: "pack show",
  summary: "List what the pack renders, and exit 1 when it is invalid or missing",
  example: "perseus pack show",
  params: PACK_PARAMS,
}).loads(async () => (await import("./pack-commands.ts")).show);

export const renderCommand = command({
  name: "render",
  summary: "Resolve a source's directives into plain markdown",
  purpose: "Turn the context source into what is true now",
  insteadOf: ["warmup", "refresh", ["compress", "--budget BYTES"], ["explain", "--explain"]],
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
  purpose: "Find mistakes in the context source",
  insteadOf: ["scan", "lint"],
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
  purpose: "Bring back a file that Perseus replaced or edited",
  insteadOf: ["undo"],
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
  checks: async () => (await import("./checks.ts")).CHECKS,
  commands: [
    initCommand,
    packValidateCommand,
    packShowCommand,
    renderCommand,
    checkCommand,
    graphCommand,
    restoreCommand,
  ],
  directives: [promptDirective, constraintDirective],
  settings: Object.values(CORE),
};
