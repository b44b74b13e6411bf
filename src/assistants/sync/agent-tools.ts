import type { AgentLimits } from "../../services/assistants/agent-limits.ts";
import { CAPABILITIES, type Capability, capabilitiesOf, serverTool } from "../../services/assistants/capabilities.ts";
import { listOf } from "../../services/assistants/parse-documents.ts";
import type { Agent } from "../../services/assistants/sources.ts";
import { isJsonMap, type Json, type JsonMap } from "../../text/key-path.ts";
import type { Adapter } from "./adapters.ts";
import type { ReportLoss } from "./losses.ts";

// What an agent may do, in one target's words. Whatever cannot be enforced there is reported as a widening.

/** The capabilities worth a warning when a target cannot restrict them, each in the warning's words. */
const POWERS: [Capability, string][] = [
  ["edit", "edit files"],
  ["execute", "run commands"],
  ["web/fetch", "use the web"],
  ["agent", "delegate"],
];

export function hasFrontmatter({ frontmatter, skipFrontmatter }: Adapter): boolean {
  return !skipFrontmatter && !frontmatter?.skipFrontmatter;
}

export function emitsField(adapter: Adapter, key: string): boolean {
  const { include, exclude, transform } = adapter.frontmatter ?? {};
  if (!hasFrontmatter(adapter)) return false;
  return (include?.includes(key) ?? true) && !exclude?.includes(key) && transform?.[key]?.strategy !== "omit";
}

/** `Bash` for `Bash(git diff:*)`, and undefined for a plain name. */
function patternedTool(tool: string): string | undefined {
  return /^(\w+)\(.*\)$/.exec(tool)?.[1];
}

/** Empty when the target has no such tool. */
export function mapTool(tool: string, adapter: Adapter): string[] {
  const { toolMap = {}, excludeTools, mcpTool, mcpAllTools, acceptsToolPatterns } = adapter;
  if (excludeTools?.includes(tool)) return [];
  if (Object.hasOwn(toolMap, tool)) return [toolMap[tool] ?? []].flat();
  const served = serverTool(tool);
  if (served && mcpTool) {
    const pattern = (served.tool === "*" && mcpAllTools) || mcpTool;
    return [pattern.replace(/\{(server|tool)\}/g, (_, part: "server" | "tool") => served[part])];
  }
  const known = Object.values(toolMap).flat();
  // Copilot has no map, and would pass over a pattern without a word.
  if (known.length === 0 && !adapter.file && patternedTool(tool)) return [];
  if (known.length === 0 || known.includes(tool)) return [tool];
  if (acceptsToolPatterns && known.includes(patternedTool(tool) ?? "")) return [tool];
  return capabilitiesOf(tool).flatMap((capability) => toolMap[capability] ?? []);
}

function permissionsOf({ fields: { permission } }: Agent): JsonMap {
  return isJsonMap(permission) ? permission : typeof permission === "string" ? { "*": permission } : {};
}

function isOpen(rule: Json): boolean {
  return isJsonMap(rule) ? Object.values(rule).every(isOpen) : rule === "allow";
}

interface Grants {
  /** Undefined when it has no list of tools. */
  granted: string[] | undefined;
  held: Capability[];
  /** Tools and capabilities that `permission` or `disallowedTools` takes away whole. */
  denied: Set<string>;
  /** Keys of `permission` that ask first, or that depend on a pattern. */
  conditional: string[];
}

function grantsOf(agent: Agent, tools: string[] | undefined): Grants {
  const rules = Object.entries(permissionsOf(agent));
  const names = [
    ...rules.filter(([, rule]) => rule === "deny").map(([key]) => key),
    ...listOf(agent.fields.disallowedTools),
  ];
  const denied = new Set(
    names.flatMap((name): string[] => (capabilitiesOf(name).length > 0 ? capabilitiesOf(name) : [name])),
  );
  if (denied.delete("*")) {
    const excepted = rules.filter(([, rule]) => rule !== "deny").flatMap(([key]) => capabilitiesOf(key));
    for (const capability of CAPABILITIES) if (!excepted.includes(capability)) denied.add(capability);
  }
  const conditional = rules.filter(([, rule]) => rule !== "deny" && !isOpen(rule)).map(([key]) => key);
  const isDenied = (tool: string): boolean => denied.has(tool) || capabilitiesOf(tool).some((each) => denied.has(each));
  const granted = tools?.filter((tool) => !isDenied(tool));
  const held = granted ? granted.flatMap(capabilitiesOf) : CAPABILITIES.filter((each) => !denied.has(each));
  return { denied, conditional, granted, held };
}

/** What a guarding hook holds the agent to. Undefined for an agent without limits. */
export function guardedLimits(agent: Agent): AgentLimits | undefined {
  const { granted, held } = grantsOf(agent, agent.tools);
  if (!granted && held.length === CAPABILITIES.length) return undefined;
  const capabilities = CAPABILITIES.filter((each) => held.includes(each));
  const rules = permissionsOf(agent);
  const listed =
    granted ?? (rules["*"] === "deny" ? Object.keys(rules).filter((key) => rules[key] !== "deny") : undefined);
  return { capabilities, mcp_tools: listed?.filter(serverTool) };
}

const unique = (names: string[]): string[] => [...new Set(names)];
const mapOf = (names: string[], value: Json): JsonMap => Object.fromEntries(names.map((name) => [name, value]));

function mapTools(tools: readonly string[], adapter: Adapter): string[] {
  return unique(tools.flatMap((tool) => mapTool(tool, adapter)));
}

/** Denying the rest, unlike allowing what was granted, leaves the user's own stricter rules in force. */
function denyingFields(agent: Agent, { granted, held }: Grants, adapter: Adapter, servers: readonly string[]): JsonMap {
  const own = permissionsOf(agent);
  const kept = mapTools(granted ?? held, adapter);
  const closed = granted ? servers.map((name) => `${name}/*`).filter((tool) => !granted.includes(tool)) : [];
  const withheld = mapTools([...CAPABILITIES, ...closed], adapter).filter((tool) => !kept.includes(tool));
  const ofClosedServers = (granted ?? []).filter((tool) => closed.includes(`${serverTool(tool)?.server}/*`));
  const reopened = mapTools(ofClosedServers, adapter).filter((tool) => !(tool in own));
  // The last rule that matches wins there, so single tools follow their server's denial.
  const permission = { ...own, ...mapOf(withheld, "deny"), ...mapOf(reopened, "allow") };
  return Object.keys(permission).length > 0 ? { permission } : {};
}

/** The list of tools, in the target's format. */
function listFields(agent: Agent, grants: Grants, adapter: Adapter, servers: readonly string[]): JsonMap {
  if (!emitsField(adapter, "tools")) return {};
  if (adapter.toolsFormat === "deny") return denyingFields(agent, grants, adapter, servers);
  const listed = grants.granted ?? (grants.denied.size > 0 && !adapter.deniedToolsKey ? grants.held : undefined);
  if (!listed) return {};
  const tools = mapTools(listed, adapter);
  if (adapter.toolsFormat === "permission")
    return { permission: { ...mapOf(tools, "allow"), ...permissionsOf(agent) } };
  return { tools: adapter.toolsFormat === "object" ? mapOf(tools, true) : tools };
}

function deniedListFields(agent: Agent, { denied }: Grants, adapter: Adapter): JsonMap {
  if (!adapter.deniedToolsKey || denied.size === 0) return {};
  const others = listOf(agent.fields.disallowedTools).filter((tool) => capabilitiesOf(tool).length === 0);
  const editors = permissionsOf(agent).edit === "deny" ? (adapter.otherEditTools ?? []) : [];
  return { [adapter.deniedToolsKey]: unique([...mapTools([...denied], adapter), ...editors, ...others]) };
}

function switchedOff({ held }: Grants, { toolSwitches = [] }: Adapter): NonNullable<Adapter["toolSwitches"]> {
  return toolSwitches.filter(({ serves }) => !held.some((each) => serves.includes(each)));
}

/** Where the target's list says less, or allows more, than the source's. */
function reportListLosses(agent: Agent, { granted, held, denied }: Grants, adapter: Adapter, lose: ReportLoss): void {
  if (!granted) return;
  const hasList = emitsField(adapter, "tools");
  const unmapped = granted.filter((tool) => mapTool(tool, adapter).length === 0);
  if (hasList && unmapped.length > 0) lose("tools", `it has no tool for ${unmapped.join(", ")}`);
  for (const tool of adapter.acceptsToolPatterns ? mapTools(granted, adapter) : []) {
    const whole = patternedTool(tool);
    // Of the tools that carry a pattern, only a list of allowed agents is enforced by the target.
    if (whole && !capabilitiesOf(whole).some((each) => each === "agent" || held.includes(each) || denied.has(each)))
      lose("tool patterns", `${tool} gives it all of ${whole}`, true);
  }
  // A pattern for every server would also close built-in permissions, and reopening those would override the user's.
  if (hasList && adapter.toolsFormat === "deny" && permissionsOf(agent)["*"] !== "deny")
    lose("tools", "it can use MCP servers that are not among the sources", true);
}

/** Whether the target keeps the agent from a capability that it does not hold. */
function isEnforced(capability: Capability, grants: Grants, adapter: Adapter): boolean {
  const guard = adapter.hooks?.guard;
  return (
    (guard !== undefined && (capability === "execute" || capability in guard.tools)) ||
    (emitsField(adapter, "tools") && adapter.toolsFormat !== "permission") ||
    switchedOff(grants, adapter).some(({ serves }) => serves.includes(capability)) ||
    (capability === "edit" && adapter.readOnlyFields !== undefined && !adapter.ignoresReadOnly) ||
    (emitsField(adapter, "permission") && grants.denied.has(capability))
  );
}

function reportUnenforced(grants: Grants, adapter: Adapter, lose: ReportLoss): void {
  const { granted, held, denied, conditional } = grants;
  const hasList = emitsField(adapter, "tools");
  const gained = POWERS.filter(
    ([capability]) => !held.includes(capability) && !isEnforced(capability, grants, adapter),
  );
  if (gained.length > 0)
    lose("tools", `it can ${gained.map(([, words]) => words).join(", ")}, which its source does not allow`, true);
  else if (granted && !hasList && !adapter.hooks?.guard)
    lose("tools", "it gets every tool, not only those listed", true);

  const canUse = (key: string): boolean =>
    !hasList || capabilitiesOf(key).length === 0 || capabilitiesOf(key).some((each) => held.includes(each));
  const unknown = adapter.deniedToolsKey ? [] : [...denied].filter((name) => capabilitiesOf(name).length === 0);
  const dropped = emitsField(adapter, "permission") ? [] : [...conditional, ...unknown].filter(canUse);
  if (dropped.length > 0) lose("permission", `its limits on ${dropped.join(", ")} do not apply`, true);
}

/** The fields that carry the agent's tool limits. `servers` are the names of the project's MCP servers. */
export function toolFields(agent: Agent, adapter: Adapter, servers: readonly string[], lose: ReportLoss): JsonMap {
  const asked =
    agent.tools && adapter.ensureAgentTool && !agent.tools.includes("agent") ? ["agent", ...agent.tools] : agent.tools;
  if (asked !== agent.tools) lose("tools", "it may delegate, because the adapter adds the agent tool", true);
  const grants = grantsOf(agent, asked);
  reportListLosses(agent, grants, adapter, lose);
  reportUnenforced(grants, adapter, lose);
  return Object.assign(
    listFields(agent, grants, adapter, servers),
    deniedListFields(agent, grants, adapter),
    grants.held.includes("edit") ? {} : adapter.readOnlyFields,
    ...switchedOff(grants, adapter).map(({ off }) => off),
  );
}
