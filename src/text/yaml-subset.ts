import type { YamlMap, YamlValue } from "./yaml.ts";

// A quick reader for the YAML that records and most configs hold: block maps and lists of one-line scalars.
// It gives up on anything else, and a property test holds its answers equal to the library's.

interface Line {
  indent: number;
  text: string;
}

interface Cursor {
  lines: Line[];
  at: number;
  onRepeat: OnRepeat;
}

/** What a key does that its map already holds. */
type OnRepeat = "replace" | "give up";

type Attempt<T> = T | undefined;

const MAX_DEPTH = 16;
const MAX_KEY_LENGTH = 1000;
const INDICATORS = "-?:,[]{}#&*!|>'\"%@`";
const NULLS = new Set(["", "~", "null", "Null", "NULL"]);
// biome-ignore lint/suspicious/noControlCharactersInRegex: tabs and control characters have rules of their own
const UNUSUAL_CHARACTER = /[\x00-\x09\x0b-\x1f\x7f-\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]/;

function isOnlyComment(rest: string): boolean {
  return rest === "" || (rest[0] === " " && rest.trimStart()[0] === "#");
}

function plain(text: string): Attempt<string | null> {
  const isNegativeNumber = text[0] === "-" && "0123456789".includes(text[1] ?? " ");
  if (INDICATORS.includes(text[0] ?? " ") && !isNegativeNumber) return undefined;
  if (text.includes(": ") || text.endsWith(":")) return undefined;
  return NULLS.has(text) ? null : text;
}

function singleQuoted(text: string): Attempt<string> {
  let end = text.indexOf("'", 1);
  while (end > 0 && text[end + 1] === "'") end = text.indexOf("'", end + 2);
  return end > 0 && isOnlyComment(text.slice(end + 1)) ? text.slice(1, end).replaceAll("''", "'") : undefined;
}

function doubleQuoted(text: string): Attempt<string> {
  let end = 1;
  while (end < text.length && text[end] !== '"') end += text[end] === "\\" ? 2 : 1;
  if (end >= text.length || !isOnlyComment(text.slice(end + 1))) return undefined;
  try {
    return JSON.parse(text.slice(0, end + 1));
  } catch {
    return undefined;
  }
}

function flowList(text: string): Attempt<YamlValue[]> {
  const inner = text.slice(1, -1).trim();
  if (!text.endsWith("]") || /[[\]{}#:]/.test(inner)) return undefined;
  const items: YamlValue[] = [];
  for (const part of inner === "" ? [] : inner.split(",")) {
    const item = part.trim() === "" ? undefined : scalar(part.trim());
    if (item === undefined) return undefined;
    items.push(item);
  }
  return items;
}

function scalar(text: string): Attempt<YamlValue> {
  if (text[0] === "'") return singleQuoted(text);
  if (text[0] === '"') return doubleQuoted(text);
  const comment = text.indexOf(" #");
  const value = comment < 0 ? text : text.slice(0, comment).trimEnd();
  if (value === "{}") return {};
  return value[0] === "[" ? flowList(value) : plain(value);
}

/** The length of the key that starts the text, or -1. */
function keyLength(text: string): number {
  const spaced = text.indexOf(": ");
  const end = spaced < 0 && text.endsWith(":") ? text.length - 1 : spaced;
  if (end < 1 || end > MAX_KEY_LENGTH || INDICATORS.includes(text[0] ?? " ")) return -1;
  const key = text.slice(0, end);
  const isSpecial = key === "<<" || key === "__proto__" || NULLS.has(key);
  return isSpecial || key.includes(" #") || key.endsWith(" ") ? -1 : end;
}

function readList(cursor: Cursor, indent: number, depth: number): Attempt<YamlValue[]> {
  const items: YamlValue[] = [];
  for (let line = cursor.lines[cursor.at]; line?.indent === indent; line = cursor.lines[cursor.at]) {
    if (!line.text.startsWith("- ")) break;
    const text = line.text.slice(2).trimStart();
    let item: Attempt<YamlValue>;
    if (keyLength(text) > 0) {
      const keyIndent = indent + line.text.length - text.length;
      cursor.lines[cursor.at] = { indent: keyIndent, text };
      item = readMap(cursor, keyIndent, depth + 1);
    } else {
      item = scalar(text);
      cursor.at++;
    }
    if (item === undefined) return undefined;
    items.push(item);
  }
  return items;
}

function readNested(cursor: Cursor, parentIndent: number, depth: number): Attempt<YamlValue> {
  const next = cursor.lines[cursor.at];
  if (!next || next.indent < parentIndent) return null;
  if (next.text.startsWith("- ")) return readList(cursor, next.indent, depth);
  return next.indent > parentIndent ? readMap(cursor, next.indent, depth) : null;
}

function readMap(cursor: Cursor, indent: number, depth: number): Attempt<YamlMap> {
  if (depth > MAX_DEPTH) return undefined;
  const map: YamlMap = {};
  for (let line = cursor.lines[cursor.at]; line?.indent === indent; line = cursor.lines[cursor.at]) {
    const end = keyLength(line.text);
    if (end < 0) return undefined;
    const rest = line.text.slice(end + 1).trimStart();
    cursor.at++;
    const value = rest === "" || rest[0] === "#" ? readNested(cursor, indent, depth + 1) : scalar(rest);
    if (value === undefined) return undefined;
    const key = line.text.slice(0, end);
    if (cursor.onRepeat === "give up" && Object.hasOwn(map, key)) return undefined;
    map[key] = value;
  }
  return map;
}

/** Undefined means "ask the library", never "invalid". */
export function readYamlSubset(source: string, onRepeat: OnRepeat = "replace"): Attempt<YamlValue> {
  if (UNUSUAL_CHARACTER.test(source)) return undefined;
  const lines: Line[] = [];
  for (const line of source.split("\n")) {
    const text = line.trimStart();
    if (text.startsWith("...")) return undefined;
    if (text !== "" && text[0] !== "#") lines.push({ indent: line.length - text.length, text: text.trimEnd() });
  }
  const cursor = { lines, at: 0, onRepeat };
  const value = readNested(cursor, -1, 0);
  return cursor.at === lines.length ? value : undefined;
}
