import type { Context } from "../../../core/context.ts";
import { listOf } from "../../../services/assistants/parse-documents.ts";
import { isJsonMap, type JsonMap } from "../../../text/key-path.ts";
import type { Adapter } from "../adapters.ts";
import type { Kind } from "../new-sources.ts";
import {
  builtInAdapter,
  documentsIn,
  groupedCommand,
  has,
  type Layout,
  type Original,
  type SettingsOriginal,
  skillsIn,
} from "./layout.ts";

// The sources of other tools that write assistants' files.

/** Those of rulesync's names that are no name or alias of ours. */
const RULESYNC_TARGETS: Record<string, string> = {
  claudecode: "claude-code",
  codexcli: "codex",
  geminicli: "gemini-cli",
  copilotcli: "copilot",
  agentsmd: "agents-md",
  devin: "windsurf",
  hermesagent: "hermes",
  qwencode: "qwen-code",
};
const RULESYNC_EVENTS = {
  Notification: "notification",
  PermissionRequest: "permissionRequest",
  SubagentStart: "subagentStart",
};
/** Maps that are fields of a source, and not the settings of one of rulesync's targets. */
const OWN_MAPS = ["metadata", "hooks", "permission", "tools", "mcpServers"];

/** Claude Code's settings become the source's own, since they say the most. */
function rulesyncFields(given: JsonMap, note: (message: string) => void): JsonMap {
  const { targets, root, localRoot, claudecode, ...rest } = given;
  const isForTarget = ([key, value]: [string, unknown]): boolean =>
    isJsonMap(value as JsonMap) && !OWN_MAPS.includes(key);
  const left = Object.entries(rest).filter(isForTarget);
  if (left.length > 0) note(`its settings for ${left.map(([key]) => key).join(", ")} are left out`);
  const fields: JsonMap = Object.fromEntries(Object.entries(rest).filter((entry) => !isForTarget(entry)));
  if (isJsonMap(claudecode)) Object.assign(fields, claudecode);
  if (root === true) fields.alwaysApply = true;
  const names = listOf(targets).map((name) => RULESYNC_TARGETS[name] ?? name);
  return targets === undefined || names.includes("*") ? fields : { ...fields, targets: [...new Set(names)] };
}

/** Its permissions are spelled as OpenCode's, and its hooks as Cursor's with Claude Code's tools. */
function rulesyncSettings(): SettingsOriginal[] {
  const cursor = builtInAdapter("cursor");
  const hooks = { ...cursor, teamHooks: { events: { ...cursor.teamHooks?.events, ...RULESYNC_EVENTS } } };
  const both = (kind: "permissions" | "hooks", adapter: Adapter): SettingsOriginal[] =>
    ["jsonc", "json"].map((suffix) => ({ kind, file: `.rulesync/${kind}.${suffix}`, adapter }));
  return [
    ...both("permissions", builtInAdapter("opencode")),
    ...both("hooks", hooks),
    ...[".rulesync/.aiignore", ".rulesyncignore"].map((file) => ({ kind: "ignored" as const, file, adapter: cursor })),
  ];
}

function rulesync(ctx: Context): Layout {
  const adapter = builtInAdapter("claude-code");
  const folders = { agents: "subagents", rules: "rules", commands: "commands" };
  const found = (kind: Kind): Original[] =>
    kind === "skills"
      ? skillsIn(".rulesync/skills", adapter, ctx)
      : documentsIn(kind, `.rulesync/${folders[kind]}`, ".md", adapter, ctx);
  const adjusted = (original: Original): Original => {
    const named = original.kind === "commands" ? groupedCommand(original) : original;
    return { ...named, adjust: (fields, note) => rulesyncFields(named.adjust?.(fields, note) ?? fields, note) };
  };
  return {
    role: "generator",
    originals: (kind) => found(kind).map(adjusted),
    servers: () =>
      ["mcp.json", "mcp.jsonc", ".mcp.json"].map((name) => ({
        file: `.rulesync/${name}`,
        adapter,
        key: ["mcpServers"],
      })),
    settings: rulesyncSettings(),
    places: [".rulesync", ".rulesyncignore", "rulesync.jsonc"],
  };
}

function ruler(ctx: Context): Layout {
  const adapter = builtInAdapter("claude-code");
  const originals = (kind: Kind): Original[] => {
    if (kind === "skills") return skillsIn(".ruler/skills", adapter, ctx);
    if (kind !== "rules") return documentsIn(kind, `.ruler/${kind}`, ".md", adapter, ctx);
    // A rule called AGENTS.md in a folder of rules would be taken for that folder's own instructions.
    return documentsIn(kind, ".ruler", ".md", adapter, ctx)
      .filter(({ way }) => !/^(?:skills|agents|commands)\//.test(way))
      .map((rule) => (rule.name === "AGENTS" ? { ...rule, name: "overview" } : rule));
  };
  const servers = [
    { file: ".ruler/ruler.toml", adapter, key: ["mcp_servers"] },
    { file: ".ruler/mcp.json", adapter, key: ["mcpServers"] },
  ];
  return { role: "generator", originals, servers: () => servers, places: [".ruler"] };
}

/** Since it serves only OpenCode, its agents have OpenCode's spelling. Its `commands/` are sources as they stand. */
function pantheon(ctx: Context): Layout {
  const [opencode, copilot] = [builtInAdapter("opencode"), builtInAdapter("copilot")];
  const originals = (kind: Kind): Original[] => {
    if (kind === "skills") return skillsIn("src/skills", opencode, ctx);
    if (kind === "commands") return documentsIn(kind, "prompts", ".prompt.md", copilot, ctx);
    return documentsIn(kind, kind === "agents" ? "src/agents" : "src/instructions", ".md", opencode, ctx);
  };
  const places = ["src/agents", "src/instructions", "src/skills", "src/routing.yml", "src/plugin.ts", "prompts"];
  return { role: "generator", originals, servers: () => [], places };
}

/** By their names for `--from`. Each gives nothing in a project that does not use it. */
export const TOOL_LAYOUTS: Record<string, (ctx: Context) => Layout[]> = {
  rulesync: (ctx) => [rulesync(ctx)],
  ruler: (ctx) => [ruler(ctx)],
  pantheon: (ctx) => (has("src/routing.yml", ctx) && has("src/agents", ctx) ? [pantheon(ctx)] : []),
};
