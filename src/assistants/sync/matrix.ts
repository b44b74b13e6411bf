import { type Adapter, serverLists } from "./adapters.ts";
import { handoffsGo } from "./agent-fields.ts";
import { emitsField, hasFrontmatter } from "./agent-tools.ts";

export const COLUMNS = [
  "agents",
  "tool_limits",
  "handoffs",
  "skills",
  "commands",
  "rules",
  "mcp",
  "permissions",
  "hooks",
] as const;

/** Where or how each thing arrives. Null where it does not. */
export type Support = Record<(typeof COLUMNS)[number], string | null>;

function toolLimits(adapter: Adapter): string | null {
  const { outputDir, readOnlyFields, ignoresReadOnly, toolSwitches, hooks } = adapter;
  if (!outputDir || !hasFrontmatter(adapter)) return null;
  if (emitsField(adapter, "tools")) return "by tool";
  if (hooks?.guard) return "by hook";
  if (readOnlyFields && !ignoresReadOnly) return "read-only or not";
  return toolSwitches?.map(({ serves }) => `only ${serves.join("+")} as one`).join(", ") || null;
}

export function supportOf(adapter: Adapter): Support {
  const { outputDir, agentsAs, contextFile = null } = adapter;
  const agents = outputDir ?? (agentsAs === "skills" ? "as skills" : agentsAs === "context" ? contextFile : null);
  const handoffs = { nowhere: null, field: "native", body: "as text" };
  return {
    agents,
    tool_limits: toolLimits(adapter),
    handoffs: agents && handoffs[handoffsGo(adapter)],
    skills: adapter.skillsOutputDir ?? null,
    commands: adapter.commandsAs ? "as skills" : (adapter.commandsOutputDir ?? null),
    rules: adapter.instructionsOutputDir ?? contextFile,
    mcp:
      serverLists(adapter)
        .map(({ files }) => files?.[0])
        .join(", ") || null,
    permissions: adapter.permissions?.project[0] ?? null,
    hooks: (adapter.teamHooks && adapter.hooks?.project[0]) ?? null,
  };
}
