import { command, type Feature } from "../../core/definitions.ts";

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

const IGNORED_FLAG = { type: "boolean", summary: "Accepted for scripts written for the Python Perseus" } as const;

const quickstartCommand = command({
  name: "quickstart",
  summary: "The same as `init`",
  example: "perseus quickstart",
  params: { ...INIT_PARAMS, "non-interactive": IGNORED_FLAG, "no-llm": IGNORED_FLAG, "with-memory": IGNORED_FLAG },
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

export const setup: Feature = {
  title: "Set-up",
  commands: [initCommand, quickstartCommand, packValidateCommand, packShowCommand],
};
