import type { AgentLimits } from "../../../services/assistants/agent-limits.ts";
import { CAPABILITIES } from "../../../services/assistants/capabilities.ts";
import {
  EVERY_FILE,
  parseRule,
  parseSource,
  standInDescription,
} from "../../../services/assistants/parse-documents.ts";
import { readConfig } from "../../../text/config-edit.ts";
import { formatFrontmatter } from "../../../text/frontmatter.ts";
import { isJsonMap, type JsonMap } from "../../../text/key-path.ts";
import type { Adapter } from "../adapters.ts";
import { renumbered } from "../command-arguments.ts";
import type { Original } from "./layout.ts";
import { canonicalTools, switchesAsPermission } from "./tools.ts";

// Turns an assistant's own file into a canonical source, by applying its adapter in reverse.

export interface Native extends Original {
  text: string;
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

function asWritten({ text, file, name }: Native, bodyKey: string): SourceDraft {
  if (file.endsWith(".toml")) {
    const { [bodyKey]: body = "", ...fields } = readConfig(text, file);
    return { fields, body: String(body) };
  }
  const { fields, body, targets } = parseSource(text, file, name);
  return withoutDefaults({ fields: targets ? { ...fields, targets } : fields, body });
}

function parsed(native: Native, bodyKey: string = "prompt"): SourceDraft {
  const { fields, body } = asWritten(native, bodyKey);
  return { fields: native.adjust?.(fields, native.note) ?? fields, body };
}

/** Written into the source, since a file without any front matter would be refused there. */
function described({ fields, body }: SourceDraft): SourceDraft {
  const description = fields.description || standInDescription(body);
  return { fields: description ? { ...fields, description } : fields, body };
}

/** Undefined when the file can be copied as it is. */
export function skillDraft(native: Native): SourceDraft | undefined {
  const draft = described(parsed(native));
  const { fields, targets } = parseSource(native.text, native.file, native.name);
  return !targets && Bun.deepEquals(draft.fields, fields) && !/^targets:/m.test(native.text) ? undefined : draft;
}

export function formatDraft({ fields, body }: SourceDraft): string {
  const text = `${body.replace(/^\s*\n/, "").trimEnd()}\n`;
  // Even empty front matter keeps a body that opens with a rule from being read as one.
  return Object.keys(fields).length > 0 || text.startsWith("---") ? formatFrontmatter(fields, text) : text;
}

export function agentDraft(native: Native): SourceDraft {
  const { adapter, name, limits, note } = native;
  const { fields: given, body } = described(parsed(native, adapter.bodyKey));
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

export function ruleDraft(native: Native): SourceDraft {
  const { file, name, adapter } = native;
  const draft = parsed(native);
  const rule = parseRule(formatDraft(draft), file, name);
  const { applyTo, globs, paths, alwaysApply, description, ...fields } = draft.fields;
  // Where an always-on rule needs a mark, a rule with no mark is used only on request.
  const isUnmarked = alwaysApply !== true && !applyTo && !globs && !paths;
  const isRequested = rule.when === "requested" || (isUnmarked && adapter.instructionsFrontmatter?.requested);
  if (rule.when === "globs") fields.globs = rule.globs;
  // Without the mark, a glob for every file would make the rule always on.
  if (rule.when === "globs" ? rule.globs.some((glob) => EVERY_FILE.includes(glob)) : isRequested)
    fields.alwaysApply = false;
  return { fields: description ? { description, ...fields } : fields, body: draft.body };
}

/** Gemini's `!{…}` and `@{…}`. A shell line may hold braces of its own. */
const BRACED_INCLUSION = /([!@])\{((?:[^{}`\n]|\{[^{}`\n]*\})+)\}/g;

export function commandDraft(native: Native): SourceDraft {
  const { commandArguments, firstArgument, commandFile } = native.adapter;
  const { fields, body } = parsed(native);
  let whole = commandArguments ? body.replaceAll(commandArguments, () => "$ARGUMENTS") : body;
  if (commandFile) {
    whole = whole.replace(BRACED_INCLUSION, (written, mark: string, inner: string) =>
      mark === "!" ? `!\`${inner}\`` : /^[\w./-]+\.[a-z]{1,5}$/.test(inner) ? `@${inner}` : written,
    );
  }
  return { fields, body: firstArgument === 0 ? renumbered(whole, 0, 1) : whole };
}
