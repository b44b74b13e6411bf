import { join, posix } from "node:path";
import agentsMd from "../../../templates/adapters/agents-md.json";
import type { Context } from "../../core/context.ts";
import { suppliedPath } from "../../core/gates.ts";
import { readText } from "../../core/text-files.ts";
import type { AdapterRules, BuiltInRules, McpRules } from "../../services/assistants/adapter.ts";
import {
  ASSISTANTS,
  type Assistant,
  type ContextFiles,
  type Hooks,
  type ServerFile,
} from "../../services/assistants/store.ts";
import { exists, listNames } from "../../system/files.ts";

/** Its folders and files are from the top of the workspace, and absent where that kind is not deployed. */
export interface Adapter extends AdapterRules, BuiltInRules {
  name: string;
  displayName: string;
  /** Set when the repository defines it. */
  file?: string;
  /** It replaces any `@word` in its context file that names no file. */
  overwritesAtWords?: boolean;
  /** A built-in assistant's hooks, of which `guard` may hold agents to their tools. */
  hooks?: Hooks;
  /** The instruction files that it loads, where that is known. */
  context?: Pick<ContextFiles, "kinds" | "pick" | "imports" | "setting">;
  /** Its paths start at the home folder. */
  isPersonal?: boolean;
  /** The lists of servers that its other programs read. */
  otherMcp?: McpRules[];
}

/** One for each of the target's programs that has a list of servers. */
export function serverLists({ mcp, otherMcp = [] }: Adapter): McpRules[] {
  return mcp?.files?.length ? [mcp, ...otherMcp] : [];
}

export const OWN_ADAPTERS = ".perseus/adapters";
const GENERIC = "agents-md";

function rulesOf({ project, key, entry, variable }: ServerFile): McpRules {
  return { files: [...project], key: [...key], entry, variable };
}

export function builtIn({ name, title, agents, skills, commands, mcp, context, hooks, adapter }: Assistant): Adapter {
  return {
    name,
    displayName: title,
    outputDir: agents?.project[0],
    fileExtension: agents?.suffix,
    skillsOutputDir: skills.project[0],
    skillsAlsoRead: skills.project.slice(1),
    commandsOutputDir: commands?.project[0],
    commandsExtension: commands?.suffix,
    overwritesAtWords: context.imports?.missing === "overwrite",
    hooks,
    context,
    ...adapter,
    mcp: { ...rulesOf(mcp), ...adapter.mcp },
    otherMcp: mcp.others
      ?.filter(({ project }) => project.length > 0)
      .map((other) => ({ ...adapter.mcp, ...rulesOf(other), otherKeys: other.otherKeys })),
  };
}

export const BUILT_IN_ADAPTERS: readonly Adapter[] = [
  ...ASSISTANTS.map(builtIn),
  {
    name: GENERIC,
    context: { pick: "all", kinds: [{ files: ["AGENTS.md"], walk: "root-down", perFolder: "all" }] },
    ...(agentsMd as AdapterRules),
  } as Adapter,
];

/** `base` is the folder that its paths start from. */
function readAdapter(name: string, file: string, base: string, ctx: Context): Adapter {
  const { parseAdapter } = require("./adapter-schema.ts") as typeof import("./adapter-schema.ts");
  const rules = parseAdapter(readText(suppliedPath(join(ctx.workspace, file), ctx)), file);
  const placed = (path: string): string => (posix.isAbsolute(path) ? path : posix.join(base, path).replace(/\/$/, ""));
  const folder = (path: string | undefined, isOn: boolean | undefined): string | undefined =>
    isOn && path !== undefined ? placed(path) : undefined;
  return {
    ...rules,
    name,
    file,
    displayName: rules.displayName ?? name,
    outputDir: folder(rules.outputDir, !rules.skipAgentSync),
    skillsOutputDir: folder(rules.skillsOutputDir, rules.deploySkills),
    commandsOutputDir: folder(rules.commandsOutputDir, rules.deployCommands),
    instructionsOutputDir: folder(rules.instructionsOutputDir, rules.deployInstructions),
    contextFile: folder(rules.contextFile, true),
    mcp: rules.mcp && { ...rules.mcp, files: rules.mcp.files?.map(placed) },
  };
}

/**
 * The built-in adapters, then the repository's. One in `.perseus/adapters/` replaces a built-in of its name.
 * Pantheon's write under their own folder, so one whose name is taken stands beside it as `platform/NAME`.
 */
export function loadAdapters(ctx: Context): Adapter[] {
  const adapters = new Map(BUILT_IN_ADAPTERS.map((adapter) => [adapter.name, adapter]));
  const namesIn = (folder: string): string[] =>
    listNames(join(ctx.workspace, folder))
      .filter((name) => !/^[._]/.test(name))
      .sort();
  for (const file of namesIn(OWN_ADAPTERS).filter((name) => name.endsWith(".json"))) {
    const name = file.slice(0, -".json".length).toLowerCase();
    adapters.set(name, readAdapter(name, `${OWN_ADAPTERS}/${file}`, ".", ctx));
  }
  for (const folder of namesIn("platform")) {
    const file = `platform/${folder}/adapter.json`;
    if (!exists(join(ctx.workspace, file))) continue;
    const name = (adapters.has(folder.toLowerCase()) ? `platform/${folder}` : folder).toLowerCase();
    adapters.set(name, readAdapter(name, file, `platform/${folder}`, ctx));
  }
  return [...adapters.values()];
}
