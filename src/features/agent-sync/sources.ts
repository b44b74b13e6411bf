import { Failure } from "../../system/failure.ts";
import { readConfig } from "../../text/config-edit.ts";
import { splitFrontmatter } from "../../text/frontmatter.ts";
import { isJsonMap, type Json, type JsonMap } from "../../text/key-path.ts";
import { parseTypedYaml, parseYamlMap, type YamlValue } from "../../text/yaml.ts";

// The canonical sources, as pure functions of their text.

export interface Source {
  name: string;
  /** From the top of the workspace, with forward slashes. */
  file: string;
  description: string;
  /** The whole front matter, with numbers and booleans typed. */
  fields: JsonMap;
  body: string;
  /** The line of `file` on which the body starts. */
  bodyLine: number;
  /** The body started with `@perseus`, and now holds the result. */
  isRendered?: true;
}

export interface Handoff {
  agent: string;
  label: string;
  prompt: string;
}

export interface Agent extends Source {
  /** Undefined grants every tool; an empty list grants none. `mcp_tools` is folded in as `server/tool`. */
  tools: string[] | undefined;
  skills: string[];
  handoffs: Handoff[];
}

export interface Rule extends Source {
  /** From `applyTo`, `globs` or `paths`. */
  globs: string[];
  /** Without globs a rule is always on, unless `alwaysApply: false` leaves it to the model or the person. */
  when: "always" | "globs" | "requested";
}

export interface SkillFile {
  /** From the skill's folder. */
  path: string;
  bytes: Uint8Array;
  mode: number;
}

export interface Skill extends Source {
  /** The text of `SKILL.md` above the body. */
  head: string;
  /** Everything beside `SKILL.md`. */
  files: SkillFile[];
}

/** It has a `command` or a `url`. Any text may refer to a variable as `${NAME}`. */
export interface Server {
  name: string;
  file: string;
  command?: string;
  args: string[];
  env: Record<string, string>;
  url?: string;
  headers: Record<string, string>;
  /** Every other key, such as `type` or `cwd`. */
  others: JsonMap;
}

export interface Sources {
  agents: Agent[];
  skills: Skill[];
  rules: Rule[];
  /** `$ARGUMENTS` is all that was typed, and `$1` the first word. */
  commands: Source[];
  servers: Server[];
}

const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u;
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;
const QUOTED_SCALAR = /["'](?:true|false|-?[\d.]+)["']/i;
const TEXT_FIELDS = ["name", "description", "model", "argument-hint"];
const EVERY_FILE = ["**", "**/*"];

function typed(value: YamlValue): Json {
  if (value === null) return null;
  if (Array.isArray(value)) return value.map(typed);
  if (typeof value === "object") return Object.fromEntries(Object.entries(value).map(([k, v]) => [k, typed(v)]));
  return /^(?:true|false)$/i.test(value) ? value.length === 4 : NUMBER.test(value) ? Number(value) : value;
}

function invalid(text: string, file: string, key: string, problem: string, hint: string): Failure {
  const index = text.split("\n").findIndex((line) => line.replace(/^[\s"']+/, "").startsWith(key));
  return new Failure(problem, { place: { file, line: Math.max(index, 0) + 1 }, hint });
}

/** A list, or one text with commas. A comma inside braces or brackets belongs to its item. */
export function listOf(value: Json | undefined): string[] {
  const items = typeof value === "string" ? (value.match(/(?:\{[^{}]*\}|\([^()]*\)|[^,])+/g) ?? []) : value;
  if (!Array.isArray(items)) return [];
  return items.flatMap((item) => (typeof item === "object" ? [] : String(item).trim() || []));
}

/** `name` is the one that the file's own name gives. */
export function parseSource(text: string, file: string, name: string): Source {
  const parts = splitFrontmatter(text);
  if (!parts && /^\s*---[ \t]*\n[\w-]+:/.test(text)) {
    throw invalid(text, file, "---", "the front matter is never closed", "End it with a `---` line.");
  }
  const origin = { file, firstLine: parts?.opening.split("\n").length };
  const written = parts ? parseYamlMap(parts.yaml, origin) : {};
  // Only the library tells `"1"` from `1`, and it is slow to load.
  const fields = (
    parts && QUOTED_SCALAR.test(parts.yaml) ? parseTypedYaml(parts.yaml, origin) : typed(written)
  ) as JsonMap;
  for (const key of TEXT_FIELDS) if (typeof written[key] === "string") fields[key] = written[key];
  const description = fields.description ?? "";
  if (typeof description !== "string")
    throw invalid(text, file, "description", "`description` must be text", "Quote it.");
  const body = parts?.body ?? text;
  const bodyLine = text.slice(0, text.length - body.length).split("\n").length;
  return { name, file, description, fields, body, bodyLine };
}

function requireDescription({ description, file }: Source, text: string): void {
  if (description.trim() !== "") return;
  throw invalid(text, file, "description", "it has no `description`", "Add one: assistants skip a file without it.");
}

function handoffsOf({ fields, file }: Source, text: string): Handoff[] {
  const given = fields.handoffs ?? [];
  return (Array.isArray(given) ? given : [given]).map((item) => {
    const { agent, label, prompt } = isJsonMap(item) ? item : ({ agent: item } as JsonMap);
    if (typeof agent === "string") return { agent, label: String(label ?? agent), prompt: String(prompt ?? "") };
    throw invalid(text, file, "handoffs", "a handoff names no agent", "Give each one `agent: NAME`.");
  });
}

function toolsOf({ fields, file }: Source, text: string): string[] | undefined {
  const { tools, mcp_tools: servers } = fields;
  if (tools === undefined || tools === null) return undefined;
  const isMap = isJsonMap(tools);
  const isWellFormed = isMap
    ? Object.values(tools).every((value) => typeof value === "boolean")
    : [tools].flat().every((tool) => typeof tool === "string");
  if (!isWellFormed) {
    throw invalid(
      text,
      file,
      "tools",
      "`tools` must list names, or map them to true or false",
      "Write `tools: [read, search]`.",
    );
  }
  const own = isMap ? Object.keys(tools).filter((tool) => tools[tool]) : listOf(tools);
  const served = Object.entries(isJsonMap(servers) ? servers : {}).flatMap(([server, names]) =>
    names === "all" ? [`${server}/*`] : listOf(names).map((tool) => `${server}/${tool}`),
  );
  return own.includes("*") ? undefined : [...new Set([...own, ...served])];
}

export function parseAgent(text: string, file: string, stem: string): Agent {
  const source = parseSource(text, file, stem);
  const name = String(source.fields.name ?? stem)
    .trim()
    .replace(/ +/g, "-")
    .toLowerCase();
  if (!NAME.test(name)) {
    throw invalid(
      text,
      file,
      "name",
      `${JSON.stringify(name)} cannot name a file`,
      "Use at most 64 letters, digits and hyphens.",
    );
  }
  requireDescription(source, text);
  const skills = listOf(source.fields.skills);
  return { ...source, name, tools: toolsOf(source, text), skills, handoffs: handoffsOf(source, text) };
}

export function parseRule(text: string, file: string, stem: string): Rule {
  const source = parseSource(text, file, stem);
  const { applyTo, globs, paths, alwaysApply } = source.fields;
  const patterns = listOf(applyTo ?? globs ?? paths);
  const isAlways = alwaysApply === true || patterns.some((glob) => EVERY_FILE.includes(glob));
  if (!isAlways && patterns.length > 0) return { ...source, globs: patterns, when: "globs" };
  return { ...source, globs: [], when: !isAlways && alwaysApply === false ? "requested" : "always" };
}

export function parseSkill(text: string, file: string, folder: string, files: SkillFile[]): Skill {
  const source = parseSource(text, file, folder);
  requireDescription(source, text);
  return { ...source, head: text.slice(0, text.length - source.body.length), files };
}

/** The common `mcpServers` map, in JSON or YAML. */
export function parseServers(text: string, file: string): Server[] {
  const refuse = (key: string, problem: string): Failure =>
    invalid(text, file, key, problem, 'Write {"mcpServers": {"NAME": {"command": "…", "args": [], "env": {}}}}.');
  const data = readConfig(text, file);
  const servers = data.mcpServers ?? data.servers ?? (Object.keys(data).length === 0 ? {} : null);
  if (!isJsonMap(servers)) throw refuse("mcpServers", "`mcpServers` must be a map of servers");
  return Object.entries(servers).map(([name, entry]) => {
    if (!NAME.test(name) || !isJsonMap(entry)) throw refuse(name, `${JSON.stringify(name)} is not a valid server`);
    const { command, args = [], env = {}, url, headers = {}, ...others } = entry;
    const texts = (map: Json): Record<string, string> => {
      if (!isJsonMap(map)) throw refuse(name, `\`env\` and \`headers\` of ${name} must be maps`);
      return Object.fromEntries(Object.entries(map).map(([key, value]) => [key, String(value ?? "")]));
    };
    if (!Array.isArray(args)) throw refuse(name, `\`args\` of ${name} must be a list`);
    const rest = { name, file, args: args.map(String), env: texts(env), headers: texts(headers), others };
    if (typeof command === "string") return { ...rest, command };
    if (typeof url === "string") return { ...rest, url };
    throw refuse(name, `the server ${name} has no \`command\` or \`url\``);
  });
}
