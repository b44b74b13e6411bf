import type { Adapter } from "../agent-sync/adapters.ts";

export const COLUMNS = ["agents", "tool_limits", "handoffs", "skills", "commands", "rules", "mcp"] as const;

/** Where or how each thing arrives. Null where it does not. */
export type Support = Record<(typeof COLUMNS)[number], string | null>;

/** Codex 0.177 accepts an agent's `sandbox_mode`, and still gives it the conversation's own. */
const IGNORES_READ_ONLY = ["codex"];

function toolLimits({ name, outputDir, frontmatter, readOnlyFields, skipFrontmatter }: Adapter): string | null {
  if (!outputDir || skipFrontmatter || frontmatter?.skipFrontmatter) return null;
  const { include = ["tools"], exclude = [], transform } = frontmatter ?? {};
  const listsTools = include.includes("tools") && !exclude.includes("tools") && transform?.tools?.strategy !== "omit";
  return listsTools ? "by tool" : readOnlyFields && !IGNORES_READ_ONLY.includes(name) ? "read-only or not" : null;
}

export function supportOf(adapter: Adapter): Support {
  const { outputDir, agentsAs, contextFile = null, handoffStrategy = "exclude" } = adapter;
  const agents = outputDir ?? (agentsAs === "skills" ? "as skills" : agentsAs === "context" ? contextFile : null);
  const handoffs = { exclude: null, include: "native", native: "native", "body-only": "as text", embed: "as text" };
  return {
    agents,
    tool_limits: toolLimits(adapter),
    handoffs: agents && handoffs[handoffStrategy],
    skills: adapter.skillsOutputDir ?? null,
    commands: adapter.commandsAs ? "as skills" : (adapter.commandsOutputDir ?? null),
    rules: adapter.instructionsOutputDir ?? contextFile,
    mcp: adapter.mcp?.files?.[0] ?? null,
  };
}
