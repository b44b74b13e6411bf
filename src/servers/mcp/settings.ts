import { listSetting } from "../../core/settings.ts";

/** Settings are read before any declaration is, so these are spelled out. A test holds them to the declarations. */
export const SHELL_TOOLS = ["perseus_query", "perseus_agent", "perseus_tool", "perseus_services"];

/** A tool as a person may write it in a list: `perseus_context_diff`, `context-diff` or `@context-diff`. */
export function toolName(written: string): string {
  const name = written.trim().toLowerCase().replace(/^@/, "").replace(/[ -]/g, "_");
  return name.startsWith("perseus_") ? name : `perseus_${name}`;
}

export const MCP = {
  allowlist: listSetting(
    "mcp.tool_allowlist",
    [],
    "When set, the only MCP tools. `query`, `agent`, `tool` and `services` need it. A workspace's list narrows the global one; if it names one of those four it needs trust, and then replaces it.",
    {
      guard: (value) => [value].flat().some((name) => SHELL_TOOLS.includes(toolName(String(name)))),
      protects: /^mcp\..*(allow|white)/,
    },
  ),
  blocklist: listSetting(
    "mcp.tool_blocklist",
    [],
    "MCP tools that are neither listed nor callable. A workspace can only add to it.",
    {
      additive: true,
      protects: /^mcp\..*(block|deny|black)/,
    },
  ),
};
