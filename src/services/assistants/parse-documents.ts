import { assistantName } from "../../core/assistant-files.ts";
import { Failure } from "../../system/failure.ts";
import { decodeText } from "../../text/decode.ts";
import { splitFrontmatter } from "../../text/frontmatter.ts";
import { isJsonMap, type Json, type JsonMap, valueAt, withScalars } from "../../text/key-path.ts";
import { oneLine, openingLine } from "../../text/markdown.ts";
import { mendSpacing, parseTypedYaml, parseYamlIfValid, parseYamlMap, type YamlValue } from "../../text/yaml.ts";
import { withValidHead } from "./lenient-head.ts";
import { MANUAL, POLICY_FILE, POLICY_KEY } from "./manual-marks.ts";
import type { Agent, Command, Handoff, Rule, Skill, SkillFile, Source } from "./sources.ts";

// The Markdown sources, as pure functions of their text.

export const NAME = /^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u;
const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;
const QUOTED_SCALAR = /["'](?:true|false|-?[\d.]+)["']/i;
const TEXT_FIELDS = ["name", "description", "model", "argument-hint"];
const MAX_STAND_IN = 200;
const GROUPED_NAME = /^[\w-]+(?::[\w-]+)+$/;
export const EVERY_FILE = ["**", "**/*"];

function typed(written: YamlValue): Json {
  return withScalars(written as Json, (scalar) => {
    const text = String(scalar);
    return /^(?:true|false)$/i.test(text) ? text.length === 4 : NUMBER.test(text) ? Number(text) : text;
  });
}

export function invalid(text: string, file: string, key: string, problem: string, hint: string): Failure {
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
export function parseSource(given: string, file: string, name: string): Source {
  const text = withValidHead(given);
  const parts = splitFrontmatter(text);
  if (!parts && /^\s*---[ \t]*\n[\w-]+:/.test(text)) {
    throw invalid(text, file, "---", "the front matter is never closed", "End it with a `---` line.");
  }
  const origin = { file, firstLine: parts?.opening.split("\n").length };
  const written = parts ? parseYamlMap(parts.yaml, origin) : {};
  // Only the library tells `"1"` from `1`, and it is slow to load.
  const fields = (
    parts && QUOTED_SCALAR.test(parts.yaml) ? parseTypedYaml(mendSpacing(parts.yaml), origin) : typed(written)
  ) as JsonMap;
  for (const key of TEXT_FIELDS) if (typeof written[key] === "string") fields[key] = written[key];
  const description = fields.description ?? "";
  if (typeof description !== "string")
    throw invalid(text, file, "description", "`description` must be text", "Quote it.");
  const body = parts?.body ?? text;
  const bodyLine = text.slice(0, text.length - body.length).split("\n").length;
  const { targets: named, ...others } = fields;
  const targets = listOf(named).map(assistantName);
  const source = { name, file, description, fields: others, body, bodyLine };
  return named === undefined || targets.includes("*") ? source : { ...source, targets };
}

export function parseCommand(text: string, file: string, stem: string): Command {
  const source = parseSource(text, file, stem);
  const { name } = source.fields;
  const isGrouped = typeof name === "string" && GROUPED_NAME.test(name) && name.replaceAll(":", "-") === stem;
  return isGrouped ? { ...source, group: name } : source;
}

/** Some assistants do without a description. For those that do not, the opening of the body stands in. */
function described(source: Source, text: string): Source {
  if (source.description.trim() !== "") return source;
  const hasHead = Object.keys(source.fields).length > 0;
  const description = hasHead ? standInDescription(source.body) : "";
  if (description) return { ...source, description, fields: { ...source.fields, description } };
  throw invalid(
    text,
    source.file,
    "description",
    "it has no `description`",
    "Add one: assistants skip a file without it.",
  );
}

export function standInDescription(body: string): string {
  return oneLine(openingLine(body), MAX_STAND_IN);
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
  const { tools: written, mcp_tools: servers } = fields;
  if (written === undefined) return undefined;
  // A key with nothing after it is a list that was emptied, so it grants none.
  const tools = written ?? [];
  const isMap = isJsonMap(tools);
  const isWellFormed = isMap
    ? Object.values(tools).every((value) => typeof value === "boolean")
    : [tools].flat().every((tool) => typeof tool === "string");
  if (!isWellFormed) {
    const problem = "`tools` must list names, or map them to true or false";
    throw invalid(text, file, "tools", problem, "Write `tools: [read, search]`.");
  }
  const own = isMap ? Object.keys(tools).filter((tool) => tools[tool]) : listOf(tools);
  const served = Object.entries(isJsonMap(servers) ? servers : {}).flatMap(([server, names]) =>
    names === "all" ? [`${server}/*`] : listOf(names).map((tool) => `${server}/${tool}`),
  );
  return own.includes("*") ? undefined : [...new Set([...own, ...served])];
}

/** `Code Reviewer` and `code-reviewer` are one name. */
export function plainName(written: string): string {
  return written.trim().replace(/ +/g, "-").toLowerCase();
}

export function parseAgent(text: string, file: string, stem: string): Agent {
  const source = parseSource(text, file, stem);
  const shown = plainName(String(source.fields.name ?? stem));
  // A name such as "C++ Expert" is for people, and the file's own serves the assistants.
  const name = [shown, plainName(stem)].find((each) => NAME.test(each));
  if (name === undefined) {
    const problem = `${JSON.stringify(shown)} cannot name a file`;
    throw invalid(text, file, "name", problem, "Use at most 64 letters, digits and hyphens.");
  }
  const skills = listOf(source.fields.skills);
  return { ...described(source, text), name, tools: toolsOf(source, text), skills, handoffs: handoffsOf(source, text) };
}

export function parseRule(text: string, file: string, stem: string): Rule {
  const source = parseSource(text, file, stem);
  const { applyTo, globs, paths, alwaysApply } = source.fields;
  const patterns = listOf(applyTo ?? globs ?? paths);
  const isAlways =
    alwaysApply === true || (alwaysApply !== false && patterns.some((glob) => EVERY_FILE.includes(glob)));
  if (!isAlways && patterns.length > 0) return { ...source, globs: patterns, when: "globs" };
  return { ...source, globs: [], when: !isAlways && alwaysApply === false ? "requested" : "always" };
}

export function parseSkill(given: string, file: string, folder: string, files: SkillFile[]): Skill {
  const text = withValidHead(given);
  const source = parseSource(text, file, folder);
  const { description } = described(source, text);
  const policy = files.find(({ path }) => path === POLICY_FILE);
  const mayStart = policy && valueAt((parseYamlIfValid(decodeText(policy.bytes)) ?? {}) as Json, POLICY_KEY);
  const isManual = source.fields[MANUAL] === true || mayStart === "false";
  return { ...source, description, head: text.slice(0, text.length - source.body.length), files, isManual };
}
