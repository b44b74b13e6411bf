// Only a repository's own adapter is checked at run time. Others import the types alone, and so do not load zod.
import * as z from "zod/mini";
import type { JsonMap } from "../../text/key-path.ts";

const text = z.string();
const texts = z.array(text);
const flag = z.boolean();
const map = z.record(text, z.unknown()) as z.ZodMiniType<JsonMap>;
// Unknown keys pass unread: Pantheon's files hold notes, and flags for its own tests.
const some = <Shape extends z.core.$ZodShape>(shape: Shape) => z.partial(z.object(shape));

const TRANSFORM = some({
  /** `identity`, `omit`, `comma-separated`, or `map`, which looks the value up in `values`. */
  strategy: text,
  values: map,
  /** The target's name for the field. */
  rename: text,
  /** A value that fits none of these globs is left out, since the target would refuse it. */
  accept: texts,
});

const BODY_FILTER = z.object({
  action: z.enum(["omit-section", "prepend", "append", "replace", "inject-routing"]),
  pattern: z.optional(text),
  content: z.optional(text),
  replacement: z.optional(text),
});

const MCP = some({
  /** The first that exists is edited, else the first is created. */
  files: texts,
  key: texts,
  /** A local server, with `{program}`, `{args}` and `{argv}`. */
  entry: map,
  envKey: text,
  /** A remote server, with `{url}` and `{type}`. */
  remote: map,
  headersKey: text,
  /** A server's other keys that it has, each with its own name for the key. */
  otherKeys: z.record(text, text),
  /** How it refers to the environment variable `NAME`. */
  variable: text,
  /** For want of `variable`: the keys that name variables to pass on, to send as headers and to send as the token. */
  byName: z.object({ env: text, headers: text, bearer: text }),
});

/** How one target spells the canonical sources. Every field is optional, and Pantheon's keep their names. */
export const ADAPTER = some({
  displayName: text,
  outputDir: text,
  /** `.toml` gives a TOML document, anything else Markdown. */
  fileExtension: text,
  /** The TOML key of an agent's body. */
  bodyKey: text,
  skipAgentSync: flag,
  /** What agents become where there is no `outputDir`. */
  agentsAs: z.enum(["skills", "context"]),
  maxCharacters: z.number(),
  frontmatter: some({
    include: texts,
    exclude: texts,
    transform: z.record(text, TRANSFORM),
    addFields: map,
    skipFrontmatter: flag,
  }),
  addFields: map,
  skipFrontmatter: flag,
  /** An agent's `name` is shown as it was written, and other agents refer to it so. */
  keepsDisplayNames: flag,
  agentModeOverrides: z.record(text, text),
  /** Keyed by a tool's id or by its capability. An empty map passes every tool as it is. */
  toolMap: z.record(text, z.union([text, texts])),
  excludeTools: texts,
  /** `deny` writes a `permission` map that denies each tool that was not granted. */
  toolsFormat: z.enum(["list", "object", "permission", "deny"]),
  /** The field that lists tools to withhold. */
  deniedToolsKey: text,
  /** Rarer tools that also edit, withheld when `permission` denies editing. */
  otherEditTools: texts,
  /** Fields for an agent that may not edit. */
  readOnlyFields: map,
  /** The assistant accepts those fields but does not act on them, as Codex 0.177 does. */
  ignoresReadOnly: flag,
  /** Fields that switch a tool off, for an agent that has none of the capabilities which that tool serves. */
  toolSwitches: z.array(z.object({ serves: texts, off: map })),
  /** It takes `TOOL(PATTERN)` in a list of tools, and grants the whole tool. */
  acceptsToolPatterns: flag,
  /** One tool of an MCP server, with `{server}` and `{tool}`, and all of them. */
  mcpTool: text,
  mcpAllTools: text,
  ensureAgentTool: flag,
  /** `native` is another name for `include`, and `embed` for `body-only`. */
  handoffStrategy: z.enum(["exclude", "include", "body-only", "native", "embed"]),
  bodyFilters: z.array(BODY_FILTER),

  deploySkills: flag,
  skillsOutputDir: text,
  /** Other folders of skills that it loads. */
  skillsAlsoRead: texts,
  /** How a skill is kept from the model: by `disable-model-invocation`, or by a policy in `agents/openai.yaml`. */
  manualSkills: z.enum(["field", "policy"]),
  /** It puts the output of a skill's shell lines in their place. */
  runsSkillShell: flag,

  deployCommands: flag,
  commandsOutputDir: text,
  commandsExtension: text,
  commandsFrontmatterInclude: texts,
  commandsFrontmatterExclude: texts,
  commandsAddFields: map,
  commandsAs: z.enum(["skills"]),
  /** Its spelling of `$ARGUMENTS`; empty when it has none. */
  commandArguments: text,
  /** The number that it gives the first argument; null when it cannot pick one out. */
  firstArgument: z.nullable(z.number()),
  /** How a command takes in the output of the shell line `COMMAND`, and the text of the file `PATH`. */
  commandShell: text,
  commandFile: text,
  /** What a person types between a command's subfolder and its name, where it reads subfolders. */
  commandSeparator: text,

  deployInstructions: flag,
  instructionsOutputDir: text,
  instructionsExtension: text,
  /** A rule's front matter by when it applies, with `{name}`, `{description}`, `{globs}` (a list) and `{globs,}`. */
  instructionsFrontmatter: z.object({ always: map, globs: map, requested: z.optional(map) }),
  /** Its reader takes `{globs,}` as it stands, quotes included. */
  unquotedGlobs: flag,
  /** Other targets' rule folders and context files that it always loads. */
  instructionsAlsoRead: texts,
  /** Gets the rules in a managed block, for want of a folder. */
  contextFile: text,

  mcp: MCP,
});

export type PermissionSpelling = "claude" | "qwen" | "opencode" | "codex" | "gemini" | "cursor" | "copilot";

/** What only a built-in assistant's `adapter` may say. A repository must not choose where programs are let run. */
export interface BuiltInRules {
  /** `project` and `user` name files: the first that exists is edited, else the first is created. */
  permissions?: { spelling: PermissionSpelling; project: readonly string[]; user: readonly string[] };
  ignoreFile?: string;
  /** Its tools refuse a file that the ignore file names, and do not merely leave it out of listings. */
  ignoreBlocksReads?: boolean;
  /** How it takes the team's own hooks. Without `events`, they are written as they stand. */
  teamHooks?: {
    /** Its names for Claude Code's events and tools. Without `tools`, a matcher is written as it stands. */
    events?: Record<string, string>;
    tools?: Record<string, string>;
    /** It gives a hook `CLAUDE_PROJECT_DIR`. */
    setsProjectVariable?: boolean;
    /** The assistant whose hooks it runs as well. */
    runsThoseOf?: string;
  };
  /** For `--user`: its folder of rules, a file that its own context file hides, and that it has no place for rules. */
  user?: { rules?: string; hides?: string; hasNoRules?: boolean };
}

export type AdapterRules = z.infer<typeof ADAPTER>;
export type McpRules = z.infer<typeof MCP>;
export type Transform = z.infer<typeof TRANSFORM>;
