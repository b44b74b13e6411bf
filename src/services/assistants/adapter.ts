import type { Json, JsonMap } from "../../text/key-path.ts";

export interface Transform {
  /** `map` looks the value up in `values`. */
  strategy?: "identity" | "omit" | "comma-separated" | "map";
  values?: JsonMap;
  /** The target's name for the field. */
  rename?: string;
  /** A value that fits none of these globs is left out, since the target would refuse it. */
  accept?: string[];
}

export interface BodyFilter {
  action: "omit-section" | "prepend" | "append" | "replace" | "inject-routing";
  pattern?: string;
  content?: string;
  replacement?: string;
}

/** How one target spells the canonical sources. Every field is optional, and Pantheon's keep their names. */
export interface AdapterRules {
  displayName?: string;
  outputDir?: string;
  /** `.toml` gives a TOML document, anything else Markdown. */
  fileExtension?: string;
  /** The TOML key of an agent's body. */
  bodyKey?: string;
  skipAgentSync?: boolean;
  /** What agents become where there is no `outputDir`. */
  agentsAs?: "skills" | "context";
  maxCharacters?: number;
  frontmatter?: {
    include?: string[];
    exclude?: string[];
    transform?: Record<string, Transform>;
    addFields?: JsonMap;
    skipFrontmatter?: boolean;
  };
  addFields?: JsonMap;
  skipFrontmatter?: boolean;
  agentModeOverrides?: Record<string, string>;
  /** Keyed by a tool's id or by its capability. An empty map passes every tool as it is. */
  toolMap?: Record<string, string | string[]>;
  excludeTools?: string[];
  /** `deny` writes a `permission` map that denies each tool that was not granted. */
  toolsFormat?: "list" | "object" | "permission" | "deny";
  /** The field that lists tools to withhold. */
  deniedToolsKey?: string;
  /** Rarer tools that also edit, withheld when `permission` denies editing. */
  otherEditTools?: string[];
  /** Fields for an agent that may not edit. */
  readOnlyFields?: JsonMap;
  /** The assistant accepts those fields but does not act on them, as Codex 0.177 does. */
  ignoresReadOnly?: boolean;
  /** Fields that switch a tool off, for an agent that has none of the capabilities which that tool serves. */
  toolSwitches?: { serves: string[]; off: JsonMap }[];
  /** It takes `TOOL(PATTERN)` in a list of tools, and grants the whole tool. */
  acceptsToolPatterns?: boolean;
  /** One tool of an MCP server, with `{server}` and `{tool}`, and all of them. */
  mcpTool?: string;
  mcpAllTools?: string;
  ensureAgentTool?: boolean;
  /** `native` is another name for `include`, and `embed` for `body-only`. */
  handoffStrategy?: "exclude" | "include" | "body-only" | "native" | "embed";
  bodyFilters?: BodyFilter[];

  deploySkills?: boolean;
  skillsOutputDir?: string;
  /** Other folders of skills that it loads. */
  skillsAlsoRead?: string[];

  deployCommands?: boolean;
  commandsOutputDir?: string;
  commandsExtension?: string;
  commandsFrontmatterInclude?: string[];
  commandsFrontmatterExclude?: string[];
  commandsAddFields?: JsonMap;
  commandsAs?: "skills";
  /** Its spelling of `$ARGUMENTS`; empty when it has none. */
  commandArguments?: string;
  /** The number that it gives the first argument; null when it cannot pick one out. */
  firstArgument?: number | null;

  deployInstructions?: boolean;
  instructionsOutputDir?: string;
  instructionsExtension?: string;
  /** A rule's front matter by when it applies, with `{name}`, `{description}`, `{globs}` (a list) and `{globs,}`. */
  instructionsFrontmatter?: { always: JsonMap; globs: JsonMap; requested?: JsonMap };
  /** Its reader takes `{globs,}` as it stands, quotes included. */
  unquotedGlobs?: boolean;
  /** Other targets' rule folders and context files that it always loads. */
  instructionsAlsoRead?: string[];
  /** Gets the rules in a managed block, for want of a folder. */
  contextFile?: string;

  mcp?: McpRules;
}

export interface McpRules {
  /** The first that exists is edited, else the first is created. */
  files?: string[];
  key?: string[];
  /** A local server, with `{program}`, `{args}` and `{argv}`. */
  entry?: JsonMap;
  envKey?: string;
  /** A remote server, with `{url}` and `{type}`. */
  remote?: JsonMap;
  headersKey?: string;
  /** A server's other keys that it has, each with its own name for the key. */
  otherKeys?: Record<string, string>;
  /** How it refers to the environment variable `NAME`. */
  variable?: string;
  /** For want of `variable`: the keys that name variables to pass on, to send as headers and to send as the token. */
  byName?: { env: string; headers: string; bearer: string };
}

/** A template with each value that is a placeholder replaced, or dropped when it has none. */
export function filled(template: JsonMap, values: Record<string, Json | undefined>): JsonMap {
  return Object.fromEntries(
    Object.entries(template).flatMap(([key, value]) => {
      const result = typeof value === "string" && Object.hasOwn(values, value) ? values[value] : value;
      return result === undefined ? [] : [[key, result]];
    }),
  );
}
