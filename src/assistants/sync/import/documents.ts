import type { AgentLimits } from "../../../services/assistants/agent-limits.ts";
import { CAPABILITIES } from "../../../services/assistants/capabilities.ts";
import { parseRule, parseSource } from "../../../services/assistants/parse-documents.ts";
import { readConfig } from "../../../text/config-edit.ts";
import { formatFrontmatter, splitFrontmatter } from "../../../text/frontmatter.ts";
import { isJsonMap, type JsonMap } from "../../../text/key-path.ts";
import type { Adapter } from "../adapters.ts";
import { canonicalTools, switchesAsPermission } from "./tools.ts";

// Turns an assistant's own file into a canonical source, by applying its adapter in reverse.

export interface Native {
  text: string;
  file: string;
  /** The name that its path gives. */
  name: string;
  adapter: Adapter;
  /** Those that an earlier sync wrote beside an agent. */
  limits?: AgentLimits;
  /** Reports what the source does not keep. */
  note(message: string): void;
}

export interface SourceDraft {
  fields: JsonMap;
  body: string;
}

const READ_ONLY_TOOLS = ["read", "search"];
/** Gemini's and Copilot's defaults, which mean nothing or something else to the others. */
const DEFAULTS: JsonMap = { kind: "local", mode: "agent", agent: "agent" };

function withoutDefaults({ fields, body }: SourceDraft): SourceDraft {
  return { fields: Object.fromEntries(Object.entries(fields).filter(([key, value]) => DEFAULTS[key] !== value)), body };
}

function parsed({ text, file, name }: Native, bodyKey: string): SourceDraft {
  if (!file.endsWith(".toml")) return withoutDefaults(parseSource(text, file, name));
  const { [bodyKey]: body = "", ...fields } = readConfig(text, file);
  return { fields, body: String(body) };
}

export function formatDraft({ fields, body }: SourceDraft): string {
  const text = `${body.replace(/^\s*\n/, "").trimEnd()}\n`;
  // Even empty front matter keeps a body that opens with a rule from being read as one.
  return Object.keys(fields).length > 0 || text.startsWith("---") ? formatFrontmatter(fields, text) : text;
}

export function agentDraft(native: Native): SourceDraft {
  const { adapter, name, limits, note } = native;
  const { fields: given, body } = parsed(native, adapter.bodyKey ?? "prompt");
  const transforms = Object.entries(adapter.frontmatter?.transform ?? {});
  const fields: JsonMap = { name };
  for (const [key, value] of Object.entries(given)) {
    fields[transforms.find(([, { rename }]) => rename === key)?.[0] ?? key] = value;
  }
  const { tools } = fields;
  if (adapter.toolsFormat === "deny" && isJsonMap(tools)) {
    fields.permission = switchesAsPermission(tools, fields.permission);
    delete fields.tools;
  } else if (tools !== undefined && tools !== null && !isJsonMap(tools)) {
    const canonical = canonicalTools(tools, adapter);
    fields.tools = canonical.tools;
    for (const tool of canonical.dropped) note(`${tool} is left out, since its canonical name would grant more`);
  }
  const marks = Object.entries(adapter.readOnlyFields ?? {});
  if (marks.length > 0 && marks.every(([key, value]) => fields[key] === value)) {
    // Sync sets the marks again from the tools, which every other target understands too.
    fields.tools = READ_ONLY_TOOLS;
    for (const [key] of marks) delete fields[key];
  }
  return { fields: limits ? withLimits(fields, limits, adapter) : fields, body };
}

function withLimits(given: JsonMap, { capabilities, mcp_tools }: AgentLimits, { toolSwitches = [] }: Adapter): JsonMap {
  const { tools: _, ...fields } = given;
  for (const [key, value] of toolSwitches.flatMap(({ off }) => Object.entries(off))) {
    if (Bun.deepEquals(fields[key], value)) delete fields[key];
  }
  if (mcp_tools) return { ...fields, tools: [...capabilities, ...mcp_tools] };
  return { ...fields, disallowedTools: CAPABILITIES.filter((each) => !capabilities.includes(each)) };
}

/** Cursor writes `globs: *.ts, *.tsx`, which is not YAML. */
function withQuotedGlobs(text: string): string {
  const parts = splitFrontmatter(text);
  if (!parts) return text;
  const yaml = parts.yaml.replace(/^globs:[ \t]*([^\s"'[].*)$/m, (_, globs) => `globs: ${JSON.stringify(globs)}`);
  return parts.opening + yaml + parts.closing + parts.body;
}

export function ruleDraft({ text, file, name, adapter }: Native): SourceDraft {
  const rule = parseRule(adapter.unquotedGlobs ? withQuotedGlobs(text) : text, file, name);
  const { applyTo, globs, paths, alwaysApply, description, ...fields } = rule.fields;
  // Where an always-on rule needs a mark, a rule with no mark is used only on request.
  const isUnmarked = alwaysApply !== true && !applyTo && !globs && !paths;
  const isRequested = rule.when === "requested" || (isUnmarked && adapter.instructionsFrontmatter?.requested);
  if (rule.when === "globs") fields.globs = rule.globs;
  else if (isRequested) fields.alwaysApply = false;
  return { fields: description ? { description, ...fields } : fields, body: rule.body };
}

export function commandDraft(native: Native): SourceDraft {
  const { commandArguments, firstArgument } = native.adapter;
  const { fields, body } = parsed(native, "prompt");
  const whole = commandArguments ? body.replaceAll(commandArguments, () => "$ARGUMENTS") : body;
  if (firstArgument !== 0) return { fields, body: whole };
  const position = /\$(?:ARGUMENTS\[([0-8])\]|([0-8])(?![.,]?\d))/g;
  return { fields, body: whole.replace(position, (_, a, b) => `$${Number(a ?? b) + 1}`) };
}
