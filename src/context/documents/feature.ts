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
  details: [
    "The pack targets AGENTS.md. Claude Code stops reading AGENTS.md once a CLAUDE.md exists, so CLAUDE.md is a target too when the project has one that neither links to AGENTS.md nor imports it, or has `.claude/` and no AGENTS.md. Those two files, and any output that exists, get a block, so that your text in them stays. Other outputs go into `.gitignore`, unless you have negated their line there. Exits 1 when the source or pack exists.",
    "Every assistant is a profile. Its output is AGENTS.md, except for `generic` (`live-context.md`), `hermes` (`.hermes.md`), `claude-code` (`CLAUDE.md`), `gemini-cli` (`GEMINI.md`) and `cursor` (`.cursorrules`).",
    "The built-in templates need no gate. `hermes` and `claude-code` bring in AGENTS.md, which their outputs would hide. `PERSEUS_TEMPLATE_DIR` names a folder of more templates, each at `NAME/.perseus/context.md`, which replace built-in ones of the same name. `{workspace}` in one becomes the project's absolute path, so leave that out of a source that you will commit.",
  ].join("\n\n"),
  example: "perseus init --profile claude-code",
  params: INIT_PARAMS,
}).loads(async () => (await import("./init-command.ts")).init);

const PACK_PARAMS = {
  manifest: { type: "string", label: "FILE", summary: "The pack, in place of `.perseus/pack.yaml`" },
} as const;

export const packValidateCommand = command({
  name: "pack validate",
  summary: "Check the pack, and exit 1 when it is invalid or missing",
  details:
    "It lists the first 20 problems with their lines, and `--json` gives them all. A missing source is an error for a render, and a warning for a synthesis. `render` itself checks only `version` and `renders`.",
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
  details: [
    "With no source it renders every target of `.perseus/pack.yaml`, or else `.perseus/context.md`. A directive that fails leaves a warning in its place, and the rest renders.",
    "An output is replaced in one step, and only when it would change. A file that has the markers of a block always gets a block, and one whose marker is in a merge conflict is left alone until you resolve it. `-o` also takes a device or a pipe. With `--format json` the file holds `{source, resolved, directives}`.",
    "A file that git would commit gets no personal result; `personal` in `--json` names what was left out. `--check` passes over a pack's outputs that git ignores.",
    "Hermes discards a whole context file for one invisible character, or one phrase such as `cat .env`. In a file that it would read, generated text loses those characters, and such a phrase becomes `[left out]`. The source's own words stay. So do those of included files, unless the project has a `.hermes` folder or its pack names Hermes.",
  ].join("\n\n"),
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
  details:
    "The list also has the file as it was before `install` and before the last sync, and the copies that earlier releases kept as `.bak` files or in `keryx-backups/`. A restore saves what it replaces, so it can be taken back too. Copies follow a repository through a move, and a new repository at the old path does not get them.",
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
