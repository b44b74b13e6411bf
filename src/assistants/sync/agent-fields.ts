import type { Transform } from "../../services/assistants/adapter.ts";
import type { Agent } from "../../services/assistants/sources.ts";
import type { Json, JsonMap } from "../../text/key-path.ts";
import type { Adapter } from "./adapters.ts";
import { emitsField, toolFields } from "./agent-tools.ts";
import type { ReportLoss } from "./losses.ts";

/** Reported by `toolFields` or carried by the file's name, if at all. */
const ACCOUNTED_FOR = ["name", "tools", "mcp_tools", "permission", "disallowedTools", "handoffs"];
/** Fields that only restrict an agent, so dropping one lets it do more. */
const RESTRAINTS = ["hooks", "agents", "permissionMode", "sandbox_mode", "readonly", "disable-model-invocation"];

export function handoffsGo({ handoffStrategy }: Adapter): "field" | "body" | "nowhere" {
  if (handoffStrategy === "include" || handoffStrategy === "native") return "field";
  return handoffStrategy === "body-only" || handoffStrategy === "embed" ? "body" : "nowhere";
}

function transformed(value: Json, { strategy, values, accept }: Transform): Json | undefined {
  const lookUp = (item: Json): Json =>
    values && Object.hasOwn(values, String(item)) ? (values[String(item)] ?? null) : item;
  let result = value;
  if (strategy === "map") result = Array.isArray(value) ? value.map(lookUp) : lookUp(value);
  // An empty list stays one: a missing `tools` would grant them all.
  if (strategy === "comma-separated" && Array.isArray(value) && value.length > 0)
    result = [...new Set(value)].join(", ");
  if (!accept) return result;
  return [result]
    .flat()
    .find((item) => typeof item === "string" && accept.some((glob) => new Bun.Glob(glob).match(item)));
}

/** An agent's front matter for one target, in the order of the adapter's `include`. */
export function agentFields(agent: Agent, adapter: Adapter, servers: readonly string[], lose: ReportLoss): JsonMap {
  const { include, exclude, transform, addFields } = adapter.frontmatter ?? {};
  const { tools: _, disallowedTools: __, handoffs, ...given } = agent.fields;
  const limits = toolFields(agent, adapter, servers, lose);
  const available: JsonMap = { name: agent.name, ...given, ...limits };
  available.name = (adapter.keepsDisplayNames && given.name) || agent.name;
  const mode = adapter.agentModeOverrides?.[agent.name];
  if (mode && available.mode !== undefined) available.mode = mode;

  const fields: JsonMap = {};
  for (const key of new Set([...(include ?? []), ...Object.keys(available)])) {
    const [value, rule] = [available[key] ?? null, transform?.[key] ?? {}];
    if (value === null) continue;
    if (!emitsField(adapter, key) && !(key in limits)) {
      if (!ACCOUNTED_FOR.includes(key))
        lose(key, `\`${key}\` is left out`, RESTRAINTS.includes(key) && value !== false);
      continue;
    }
    const result = transformed(value, rule);
    if (result === undefined) lose(key, `\`${key}\` is left out, since it would refuse ${JSON.stringify(value)}`);
    else fields[rule.rename ?? key] = result;
  }
  if (handoffs && agent.handoffs.length > 0) {
    const place = handoffsGo(adapter);
    if (place === "field" && !exclude?.includes("handoffs")) fields.handoffs = handoffs;
    else if (place !== "body") lose("handoffs", "`handoffs` is left out");
  }
  for (const [key, value] of Object.entries({ ...adapter.addFields, ...addFields })) fields[key] ??= value;
  return fields;
}
