import { capabilitiesOf } from "../../../services/assistants/capabilities.ts";
import { listOf } from "../../../services/assistants/parse-documents.ts";
import { isJsonMap, type Json, type JsonMap } from "../../../text/key-path.ts";
import type { Adapter } from "../adapters.ts";

const EDITING = ["edit", "write", "patch"];

function serverToolOf(native: string, { mcpTool, mcpAllTools }: Adapter): string | undefined {
  for (const spelling of [mcpTool, mcpAllTools]) {
    if (!spelling) continue;
    const pattern = spelling
      .split(/\{server\}|\{tool\}/)
      .map((literal) => RegExp.escape(literal))
      .join("(.+?)");
    const [, server, tool = "*"] = new RegExp(`^${pattern}$`).exec(native) ?? [];
    if (server) return `${server}/${tool}`;
  }
  return undefined;
}

/** Canonical tools that grant no more than the listed ones did. A tool with no such name is `dropped`. */
export function canonicalTools(listed: Json, adapter: Adapter): { tools: string[]; dropped: string[] } {
  const entries = Object.entries(adapter.toolMap ?? {}).map(([id, natives]) => ({ id, natives: [natives].flat() }));
  if (entries.length === 0) return { tools: listOf(listed), dropped: [] };
  const granted = new Set(listOf(listed));
  const remaining = new Set(granted);
  const tools: string[] = [];
  for (const { id, natives } of entries.toSorted((a, b) => b.natives.length - a.natives.length)) {
    if (!natives.every((native) => granted.has(native)) || !natives.some((native) => remaining.has(native))) continue;
    tools.push(id);
    for (const native of natives) remaining.delete(native);
  }
  const dropped: string[] = [];
  for (const native of remaining) {
    const [capability] = capabilitiesOf(native);
    // A part of a capability keeps its name, which sync passes on. `MultiEdit` would be read as all of `edit`.
    if (entries.some(({ natives }) => natives.includes(native))) tools.push(native);
    else if (capability === "agent") tools.push(capability);
    else if (capability) dropped.push(native);
    else tools.push(serverToolOf(native, adapter) ?? native);
  }
  return { tools: [...new Set(tools)], dropped };
}

/** OpenCode's older `tools` switches, under which a tool that is not named stays on, as permissions. */
export function switchesAsPermission(switches: JsonMap, permission: Json | undefined): JsonMap {
  const rules: JsonMap = {};
  for (const [tool, isOn] of Object.entries(switches)) {
    const key = EDITING.includes(tool) ? "edit" : tool;
    if (rules[key] !== "deny") rules[key] = isOn === true ? "allow" : "deny";
  }
  return { ...rules, ...(isJsonMap(permission) ? permission : permission ? { "*": permission } : {}) };
}
