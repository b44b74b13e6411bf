// Where an assistant's agent files cannot limit tools, `agents sync` writes the limits beside them and a hook applies them.

import { isTexts, StoredJson } from "../../core/stored-json.ts";

export const LIMITS_SUFFIX = ".limits.json";

export interface AgentLimits {
  /** The capabilities that the agent has. */
  capabilities: string[];
  /** Each is `SERVER/TOOL` or `SERVER/*`. Absent when it may use them all. */
  mcp_tools?: string[];
}

/** An assistant's hook that names the calling agent before each use of a tool, and may refuse it. */
export interface ToolGuard {
  event: string;
  /** The tool that runs commands. Agents read files through it too. */
  shell: string;
  /**
   * Globs for the names of other tools, by the capability that they need, or by its group where any will do.
   * Only a capability that is named in full counts as enforced.
   */
  tools: Record<string, string[]>;
}

export const LIMITS = new StoredJson<AgentLimits>({
  version: 1,
  shape: { capabilities: isTexts, mcp_tools: (tools) => tools === undefined || isTexts(tools) },
  remedy: "Restore it from git, or run `perseus agents sync --force`.",
  indent: 2,
});
