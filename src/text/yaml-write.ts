import { Failure } from "../system/failure.ts";
import {
  isYamlMap,
  mendSpacing,
  parseYamlDocument,
  parseYamlMap,
  type YamlMap,
  type YamlOrigin,
  yamlLibrary,
} from "./yaml.ts";
import { readYamlSubset } from "./yaml-subset.ts";

export type WritableValue = string | number | boolean | null | undefined | readonly WritableValue[] | WritableMap;
export interface WritableMap {
  readonly [key: string]: WritableValue;
}

// Plain only where YAML 1.1 and 1.2 both read text, since PyYAML may read these files too.
const PLAIN = /^[A-Za-z_/][\w /.,;()+=@'!?-]*$/;
const KEYWORDS = new Set(["y", "n", "yes", "no", "on", "off", "true", "false", "null"]);
// biome-ignore lint/suspicious/noControlCharactersInRegex: these are the characters that need escapes
const NEEDS_ESCAPES = /[\x00-\x1f\x7f-\xa0\u2028\u2029\ufeff\ufffe\uffff]/g;

function textScalar(raw: string): string {
  const text = raw.toWellFormed();
  if (PLAIN.test(text) && !text.endsWith(" ") && !KEYWORDS.has(text.toLowerCase())) return text;
  if (text.search(NEEDS_ESCAPES) < 0) return `'${text.replaceAll("'", "''")}'`;
  return JSON.stringify(text).replace(
    NEEDS_ESCAPES,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function definedEntries(map: WritableMap): [string, WritableValue][] {
  return Object.entries(map).filter(([, value]) => value !== undefined);
}

/** The value on one line, or undefined when it needs a block. */
function oneLineValue(value: WritableValue): string | undefined {
  if (typeof value === "string") return textScalar(value);
  if (value === null || typeof value !== "object") return String(value ?? null);
  if (Array.isArray(value)) return value.length === 0 ? "[]" : undefined;
  return definedEntries(value as WritableMap).length === 0 ? "{}" : undefined;
}

function blockLines(value: WritableValue): string[] {
  const single = oneLineValue(value);
  if (single !== undefined) return [single];
  if (Array.isArray(value)) {
    return value.flatMap((item) => blockLines(item).map((line, index) => (index === 0 ? "- " : "  ") + line));
  }
  return definedEntries(value as WritableMap).flatMap(([key, field]) => {
    const short = oneLineValue(field);
    if (short !== undefined) return [`${textScalar(key)}: ${short}`];
    return [`${textScalar(key)}:`, ...blockLines(field).map((line) => `  ${line}`)];
  });
}

/** Block YAML in key order, one line for each scalar. Undefined fields are left out. */
export function formatYaml(value: WritableValue): string {
  return `${blockLines(value).join("\n")}\n`;
}

export function isOnlyComments(text: string): boolean {
  return text.split("\n").every((line) => (line.trimStart()[0] ?? "#") === "#");
}

function setField(text: string, key: string, value: WritableValue, origin: YamlOrigin): string {
  const { isMap, isNode, isScalar } = yamlLibrary();
  const { contents } = parseYamlDocument(text, origin);
  const map = isMap(contents) && !contents.flow ? contents : undefined;
  if (!map && !isOnlyComments(text)) {
    throw new Failure("expected one `key: value` on each line", {
      place: { file: origin.file, line: origin.firstLine ?? 1 },
      hint: "Rewrite it without braces.",
    });
  }
  const mapStart = map?.range?.[0] ?? 0;
  const indent = " ".repeat(mapStart === 0 ? 0 : mapStart - text.lastIndexOf("\n", mapStart - 1) - 1);
  const written = blockLines({ [key]: value ?? null }).join(`\n${indent}`);
  const pair = map?.items.findLast((item) => isScalar(item.key) && item.key.value === key);
  if (!pair || !isNode(pair.key) || !pair.key.range) {
    return `${text}${text === "" || text.endsWith("\n") ? "" : "\n"}${indent}${written}\n`;
  }
  const start = pair.key.range[0];
  const valueEnd = (isNode(pair.value) ? pair.value.range?.[1] : undefined) ?? pair.key.range[1] + 1;
  const end = start + text.slice(start, valueEnd).trimEnd().length;
  return text.slice(0, start) + written + text.slice(end);
}

/** Without the library, where each field is new or fills one plain line. Undefined when in any doubt. */
function setPlainFields(text: string, fields: WritableMap): string | undefined {
  const present =
    text.endsWith("\n") && /^\w/m.test(text) && !/^["']|^\w+ +:/m.test(text) ? readYamlSubset(text) : undefined;
  if (!isYamlMap(present)) return undefined;
  const lines = text.slice(0, -1).split("\n");
  for (const [key, value] of definedEntries(fields)) {
    const written = blockLines({ [key]: value }).join("\n");
    const line = lines.findLast((candidate) => candidate.startsWith(`${key}: `));
    if (!Object.hasOwn(present, key)) lines.push(written);
    else if (typeof present[key] !== "string" || !line || /#|\s$/.test(line)) return undefined;
    else lines[lines.lastIndexOf(line)] = written;
  }
  return `${lines.join("\n")}\n`;
}

function readsAs(text: string, expected: YamlMap, origin: YamlOrigin): boolean {
  try {
    return Bun.deepEquals(parseYamlMap(text, origin), expected);
  } catch (error) {
    if (error instanceof Failure) return false;
    throw error;
  }
}

/** Sets top-level fields and leaves every other character, comments included, as it was, except for wrong spacing. */
export function setYamlFields(text: string, fields: WritableMap, origin: YamlOrigin): string {
  const quick = setPlainFields(text, fields);
  if (quick !== undefined) return quick;
  const edited = definedEntries(fields).reduce(
    (soFar, [key, value]) => setField(soFar, key, value, origin),
    mendSpacing(text),
  );
  const expected = { ...parseYamlMap(text, origin), ...parseYamlMap(formatYaml(fields), origin) };
  if (readsAs(edited, expected, origin)) return edited;
  throw new Failure(`cannot set \`${Object.keys(fields).join("`, `")}\` without disturbing the rest`, {
    place: { file: origin.file, line: origin.firstLine ?? 1 },
    hint: "Write one `key: value` on each line, with no anchors or tags.",
  });
}
