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
