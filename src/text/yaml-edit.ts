import type { Node, YAMLMap, YAMLSeq } from "yaml";
import { Failure } from "../system/failure.ts";
import { type Json, type KeyPath, nestedIn } from "./key-path.ts";
import { insertLines, lineEnd, lineStart, removeLines, splice } from "./splice.ts";
import {
  mendSpacing,
  parseYamlDocument,
  parseYamlIfValid,
  parseYamlMap,
  type YamlOrigin,
  yamlLibrary,
} from "./yaml.ts";
import { formatYaml, type WritableMap } from "./yaml-write.ts";

// `setYamlKey` and `removeYamlKey` take valid YAML, and their callers read the result again to check it.

type Collection = YAMLMap | YAMLSeq;

/** A key with its value, or an item of a list. */
interface YamlMember {
  step: string | number;
  start: number;
  end: number;
  value: Node | undefined;
}

function isCollection(node: unknown): node is Collection {
  return yamlLibrary().isCollection(node);
}

/** A block collection's own range runs on over the comments below it, which are not its to take. */
function endOf(node: Node | undefined): number {
  if (isCollection(node) && !node.flow) return entriesOf(node).at(-1)?.end ?? 0;
  const [start = 0, end = 0] = node?.range ?? [];
  return start === end ? 0 : end;
}

function entriesOf(node: Collection): YamlMember[] {
  const { isPair, isScalar } = yamlLibrary();
  return node.items.map((item, index) => {
    const head = (isPair(item) ? item.key : item) as Node;
    const value = ((isPair(item) ? item.value : item) ?? undefined) as Node | undefined;
    const start = head.range?.[0] ?? 0;
    const step = isPair(item) && isScalar(head) ? String(head.value) : index;
    return { step, start, end: Math.max(start, isPair(item) ? endOf(head) : 0, endOf(value)), value };
  });
}

function columnOf(text: string, node: Collection): number {
  const start = node.range?.[0] ?? 0;
  return start - lineStart(text, start);
}

function linesOf(value: Json, column: number): string[] {
  const lines = formatYaml(value).trimEnd().split("\n");
  return lines.map((line) => " ".repeat(column) + line);
}

/** Follows `path` as far as it leads through collections. */
function descend(text: string, path: KeyPath): { parent: Collection; entry?: YamlMember; depth: number } | undefined {
  let parent: unknown = parseYamlDocument(text, { file: "" }).contents;
  for (let depth = 0; isCollection(parent); depth++) {
    const entry: YamlMember | undefined = entriesOf(parent).findLast(({ step }) => step === path[depth]);
    if (depth === path.length - 1 || !isCollection(entry?.value)) return { parent, entry, depth };
    parent = entry.value;
  }
  return undefined;
}

export function setYamlKey(text: string, path: KeyPath, value: Json, newline: string): string {
  const found = descend(text, path);
  if (!found) return insertLines(text, text.length, linesOf(nestedIn(path, value), 0), newline);
  const { parent, entry, depth } = found;
  const added = nestedIn(path.slice(depth), value);
  const last = entriesOf(parent).at(-1);
  if (parent.flow) {
    const member = JSON.stringify(added).slice(1, -1);
    if (entry) return splice(text, entry.start, entry.end, member);
    const at = last?.end ?? (parent.range?.[0] ?? 0) + 1;
    return splice(text, at, at, last ? `, ${member}` : member);
  }
  const column = columnOf(text, parent);
  const lines = linesOf(added, column);
  const below = lineEnd(text, ((entry ?? last)?.end ?? 1) - 1);
  if (!entry) return insertLines(text, below, lines, newline);
  // A key with nothing after it keeps its line, and any comment on that.
  if (endOf(entry.value) === 0 && lines.length > 1) return insertLines(text, below, lines.slice(1), newline);
  const ending = /\r?\n$/.exec(text.slice(entry.start, entry.end))?.[0] ?? "";
  // A last key with no value ends before its colon.
  const end = entry.end + (/^ *:/.exec(text.slice(entry.end))?.[0].length ?? 0);
  return splice(text, lineStart(text, entry.start) + column, end, lines.join(newline).slice(column) + ending);
}

export function removeYamlKey(text: string, path: KeyPath): string | undefined {
  const found = descend(text, path);
  if (!found?.entry || found.depth < path.length - 1) return undefined;
  const { parent, entry } = found;
  const entries = entriesOf(parent);
  const index = entries.findIndex(({ start }) => start === entry.start);
  if (parent.flow) {
    const previous = entries[index - 1];
    return splice(text, previous?.end ?? entry.start, previous ? entry.end : (entries[1]?.start ?? entry.end));
  }
  const start = lineStart(text, entry.start);
  // The first key of a list's item shares its line with the dash.
  if (text.slice(start, start + columnOf(text, parent)).trim() !== "") {
    return splice(text, entry.start, entries[index + 1]?.start ?? entry.end);
  }
  return removeLines(text, start, lineEnd(text, entry.end - 1));
}

/** Right for nearly every record, and needs no library. */
function withLineReplaced(text: string, key: string, value: Json): string {
  const lines = formatYaml({ [key]: value });
  const start = `\n${text}`.lastIndexOf(`\n${key}:`);
  if (start < 0) return new RegExp(`${RegExp.escape(key)}["' ]*:`).test(text) ? text : text + lines;
  const old = text.slice(start, lineEnd(text, start));
  return old.includes("#") ? text : splice(text, start, start + old.length, lines);
}

/** Sets top-level fields and leaves every other character, comments included, as it was, but for what `mendSpacing` mends. */
export function setYamlFields(text: string, fields: WritableMap, origin: YamlOrigin): string {
  const expected = { ...parseYamlMap(text, origin), ...parseYamlMap(formatYaml(fields), origin) };
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined) as [string, Json][];
  const withLibrary = (soFar: string, key: string, value: Json): string => setYamlKey(soFar, [key], value, "\n");
  for (const set of [withLineReplaced, withLibrary]) {
    const edited = entries.reduce((soFar, [key, value]) => set(soFar, key, value), mendSpacing(text));
    if (Bun.deepEquals(parseYamlIfValid(edited) ?? {}, expected)) return edited;
  }
  throw new Failure(`cannot set \`${Object.keys(fields).join("`, `")}\` without disturbing the rest`, {
    place: { file: origin.file, line: origin.firstLine ?? 1 },
    hint: "Write one `key: value` on each line, with no anchors or tags.",
  });
}
