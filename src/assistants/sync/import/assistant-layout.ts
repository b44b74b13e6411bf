import { posix } from "node:path";
import type { Context } from "../../../core/context.ts";
import type { Assistant } from "../../../services/assistants/store.ts";
import { catchFailure } from "../../../system/failure.ts";
import { isJsonMap } from "../../../text/key-path.ts";
import { type Adapter, serverLists } from "../adapters.ts";
import type { Kind } from "../new-sources.ts";
import {
  builtInAdapter,
  documentsIn,
  groupedCommand,
  type Layout,
  type Original,
  type SettingsOriginal,
  settingsIn,
  skillsIn,
} from "./layout.ts";
import { PERMISSION_READERS } from "./permissions.ts";

const CODEX_SETTINGS = ".codex/config.toml";

/** Codex's `[agents.NAME]` tables, which hold the name and description of the file that they point to. */
function declaredAgents(adapter: Adapter, ctx: Context): { originals: Original[]; isWhole: boolean } {
  // A broken file is reported when its servers are read.
  const { agents } = catchFailure(() => settingsIn(CODEX_SETTINGS, ctx)) ?? {};
  const entries = Object.entries(isJsonMap(agents) ? agents : {});
  const originals = entries.flatMap(([name, entry]): Original[] => {
    if (!isJsonMap(entry) || typeof entry.config_file !== "string") return [];
    const { config_file, ...declared } = entry;
    const file = posix.join(posix.dirname(CODEX_SETTINGS), config_file);
    return [{ kind: "agents", file, name, way: name, adapter, adjust: (fields) => ({ name, ...declared, ...fields }) }];
  });
  return { originals, isWhole: originals.length === entries.length };
}

/** Every place in a project that the assistant's data file names. */
export function placesOf({ detect, context, hooks, mcp, skills, agents, commands }: Assistant): string[] {
  const lists = [detect, hooks, mcp, ...(mcp.others ?? []), skills, agents, commands].flatMap(
    (each) => each?.project ?? [],
  );
  const rules = (context.rules ?? []).map((pattern) => pattern.replace(/\/\*.*/, ""));
  return [...lists, ...rules, ...context.kinds.flatMap(({ files }) => files.filter((file) => !file.includes("*")))];
}

export function settingsOf(adapter: Adapter): SettingsOriginal[] {
  const { permissions, hooks, teamHooks, ignoreFile } = adapter;
  const of = (kind: SettingsOriginal["kind"], files: readonly string[] = []): SettingsOriginal[] =>
    files.map((file) => ({ kind, file, adapter }));
  return [
    ...of("permissions", permissions && PERMISSION_READERS[permissions.spelling] && permissions.project),
    ...of("hooks", teamHooks && hooks?.project),
    ...of("ignored", ignoreFile ? [ignoreFile] : []),
  ];
}

export function assistantLayout(assistant: Assistant, ctx: Context): Layout {
  const adapter = builtInAdapter(assistant.name);
  const declared = adapter.mcp?.files?.includes(CODEX_SETTINGS) ? declaredAgents(adapter, ctx) : undefined;
  const rules = {
    project: [adapter.instructionsOutputDir ?? []].flat(),
    suffix: adapter.instructionsExtension ?? ".md",
  };
  const originals = (kind: Kind): Original[] => {
    if (kind === "skills") return assistant.skills.project.flatMap((folder) => skillsIn(folder, adapter, ctx));
    const { project = [], suffix = "" } = (kind === "rules" ? rules : assistant[kind]) ?? {};
    // Copilot takes an agent without the `.agent` too.
    const found = project.flatMap((folder) =>
      documentsIn(kind, folder, suffix.replace(".agent.md", ".md"), adapter, ctx),
    );
    if (kind === "agents") return [...(declared?.originals ?? []), ...found];
    return kind === "commands" && adapter.commandSeparator ? found.map((each) => groupedCommand(each)) : found;
  };
  return {
    role: "assistant",
    originals,
    servers: () =>
      serverLists(adapter).flatMap((mcp) =>
        (mcp.files ?? []).map((file) => ({ file, adapter: { ...adapter, mcp, otherMcp: [] }, key: mcp.key ?? [] })),
      ),
    settings: settingsOf(adapter),
    places: placesOf(assistant),
    readKeys: (file) => (file === CODEX_SETTINGS && declared?.isWhole ? ["agents"] : []),
  };
}
