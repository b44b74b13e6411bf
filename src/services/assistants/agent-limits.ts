// Where an assistant's agent files cannot limit tools, `agents sync` writes the limits beside them and a hook applies them.

import { parseRecord } from "../../core/json-lines.ts";
import { Failure } from "../../system/failure.ts";

export const LIMITS_VERSION = 1;
export const LIMITS_SUFFIX = ".limits.json";

export interface AgentLimits {
  version: number;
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

export function parseLimits(text: string, file: string): AgentLimits {
  const { version, capabilities, mcp_tools } = parseRecord(text) ?? {};
  const isList = (value: unknown): value is string[] =>
    Array.isArray(value) && value.every((item) => typeof item === "string");
  if (version === LIMITS_VERSION && isList(capabilities) && (mcp_tools === undefined || isList(mcp_tools))) {
    return { version, capabilities, mcp_tools };
  }
  throw new Failure("it is damaged, or from a newer Perseus", {
    place: { file },
    hint: "Restore it from git, or run `perseus agents sync --force`.",
  });
}
