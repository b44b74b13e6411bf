import type { Alias, Document, Node } from "yaml";
import { Failure } from "../system/failure.ts";
import type { KeyPath } from "./key-path.ts";
import { readNatively } from "./yaml-native.ts";
import { doubtfulTabWidths, withPlainSpacing } from "./yaml-spacing.ts";

/** YAML with every scalar as it was written, so `3.10`, `NO` and `22:22` stay text. Only null is recognised. */
export type YamlValue = string | null | YamlValue[] | YamlMap;
export interface YamlMap {
  [key: string]: YamlValue;
}

/** Where the text came from, for messages. `firstLine` is its line in that file. */
export interface YamlOrigin {
  file: string;
  firstLine?: number;
}

/** The library costs more to load than most commands take, so it loads on first need. */
export function yamlLibrary(): typeof import("yaml") {
  return require("yaml");
}

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

/** The library takes over a kilobyte of memory for each. */
const MAX_ENTRIES = 500_000;
const MAX_ALIASED_LENGTH = 4 * 1024 * 1024;

type Scalars = "text" | "typed";

function hasTooManyEntries(text: string): boolean {
  if (text.length <= MAX_ENTRIES) return false;
  const starts = /[\n,[{]/g;
  let count = 0;
  while (count <= MAX_ENTRIES && starts.test(text)) count++;
  return count > MAX_ENTRIES;
}

function parseStrictly(text: string, scalars: Scalars): Document {
  return yamlLibrary().parseDocument(text, {
    ...(scalars === "text"
      ? { schema: "failsafe", customTags: ["null"], stringKeys: true, resolveKnownTags: false }
      : {}),
    merge: true,
    // PyYAML lets the last of two equal keys win, and the check costs quadratic time.
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: "error",
  });
}

function invalid(cause: string, hint: string, text: string, offset: number, origin: YamlOrigin): Failure {
  const line = lineAt(text, offset) + (origin.firstLine ?? 1) - 1;
  return new Failure(`invalid YAML: ${cause}`, { place: { file: origin.file, line }, hint });
}

/** The library would search the whole document for each alias, and would let a value hold itself. */
function linkAliases(document: Document, text: string, origin: YamlOrigin): void {
  const { isAlias, isCollection, isNode, isPair } = yamlLibrary();
  // An anchor has no length while its own value is being walked.
  const anchors = new Map<string, { node: Exclude<Node, Alias>; length?: number }>();
  let repeated = 0;
  const walk = (node: unknown): void => {
    if (isPair(node)) [node.key, node.value].forEach(walk);
    if (!isNode(node)) return;
    const [start = 0, end = 0] = node.range ?? [];
    if (isAlias(node)) {
      const anchor = anchors.get(node.source);
      if (!anchor)
        throw invalid(`\`*${node.source}\` has no anchor`, "Quote values that start with `*`.", text, start, origin);
      if (anchor.length === undefined)
        throw invalid("an alias lies inside its own anchor", "Remove it.", text, start, origin);
      repeated += anchor.length;
      if (repeated > MAX_ALIASED_LENGTH)
        throw invalid(`its aliases repeat over ${MAX_ALIASED_LENGTH} characters`, "Use fewer.", text, start, origin);
      const search = node.resolve.bind(node);
      // An anchor on a merged map has no value yet, and only the library's search gives it one.
      node.resolve = (whole, values) =>
        values?.anchors.has(anchor.node) === false ? search(whole, values) : anchor.node;
      return;
    }
    const anchor = { node, length: undefined as number | undefined };
    if (node.anchor) anchors.set(node.anchor, anchor);
    const before = repeated;
    if (isCollection(node)) node.items.forEach(walk);
    anchor.length = end - start + 1 + repeated - before;
  };
  walk(document.contents);
}

/** The parser of record, for callers that need ranges or comments. It takes the text strictly as it is. */
export function parseYamlDocument(text: string, origin: YamlOrigin, scalars: Scalars = "text"): Document {
  if (hasTooManyEntries(text)) {
    throw new Failure(`the YAML is over the limit of ${MAX_ENTRIES} lines, commas and brackets`, {
      place: { file: origin.file },
      hint: "Split it, or save it as JSON.",
    });
  }
  const document = parseStrictly(text, scalars);
  const error = document.errors[0];
  if (!error) {
    if (text.includes("&") && text.includes("*")) linkAliases(document, text, origin);
    return document;
  }
  const fence = /^\s*```/.exec(text)?.[0];
  if (fence) throw invalid("it is inside a code fence", "Remove the fence lines.", text, fence.length, origin);
  if (error.code === "RESOURCE_EXHAUSTION")
    throw invalid("it nests too deeply", "Flatten it.", text, error.pos[0], origin);
  const cause = error.code === "MULTIPLE_DOCS" ? "more than one document" : error.message.split("\n")[0];
  throw invalid(cause ?? "", "Check the indentation and quotes there.", text, error.pos[0], origin);
}

/** Whether a no-break space that was mended as a gap became part of an unquoted key or value. */
function swallowsGap(document: Document, text: string): boolean {
  let found = false;
  yamlLibrary().visit(document, {
    Scalar(_, { type, range }) {
      if (type === "PLAIN" && range) found ||= /^-?\u00a0|:\u00a0/.test(text.slice(range[0], range[1]));
    },
  });
  return found;
}

/** The one reading that is valid, whichever of these widths a tab had. Two that differ would make it a guess. */
function onlyReading(text: string, tabWidths: readonly number[]): string | undefined {
  const valid = tabWidths.flatMap((width) => {
    const plain = withPlainSpacing(text, width);
    const document = parseStrictly(plain, "text");
    return document.errors.length > 0 ? [] : { plain, shape: document.toString({ verifyAliasOrder: false }) };
  });
  return valid.every(({ shape }) => shape === valid[0]?.shape) ? valid[0]?.plain : undefined;
}

/** The text itself, unless it has tabs or no-break spaces where YAML needs spaces. Lines keep their numbers. */
export function mendSpacing(text: string): string {
  if ((!text.includes("\t") && !text.includes("\u00a0")) || hasTooManyEntries(text)) return text;
  const plain = withPlainSpacing(text);
  if (plain === text) return text;
  const strict = parseStrictly(text, "text");
  if (strict.errors.length === 0 && !swallowsGap(strict, text)) return text;
  const tabWidths = doubtfulTabWidths(text);
  if (tabWidths.length > 0) return onlyReading(text, tabWidths) ?? text;
  // When both fail, the plain one's error is the one left to mend.
  return strict.errors.length > 0 || parseStrictly(plain, "text").errors.length === 0 ? plain : text;
}

export function valueOfDocument(document: Document, origin: YamlOrigin): unknown {
  try {
    return document.toJS();
  } catch (error) {
    throw new Failure(`invalid YAML: ${(error as Error).message}`, {
      place: { file: origin.file },
      hint: "Check its anchors and aliases, and quote values that start with `*`.",
    });
  }
}

/** Changes the library's document before its value is taken. */
type Adjust = (document: Document) => void;

export function parseYamlWithLibrary(text: string, origin: YamlOrigin, adjust?: Adjust): YamlValue {
  const document = parseYamlDocument(mendSpacing(text), origin);
  adjust?.(document);
  return (valueOfDocument(document, origin) ?? null) as YamlValue;
}

/** The one reader. `onRepeats` is for callers that care about a repeated key, of which the last otherwise wins. */
export function parseYaml(text: string, origin: YamlOrigin, onRepeats?: Adjust): YamlValue {
  try {
    const value = readNatively(text, onRepeats !== undefined);
    if (value !== undefined) return value;
  } catch {
    // Only the library names the line and the cause.
  }
  return parseYamlWithLibrary(text, origin, onRepeats);
}

/** Like `parseYaml`, but a mistake gives undefined, and so does not load the library to explain it. */
export function parseYamlIfValid(text: string): YamlValue | undefined {
  try {
    const value = readNatively(text);
    return value === undefined ? parseYamlWithLibrary(text, { file: "" }) : value;
  } catch {
    return undefined;
  }
}

/** Numbers and booleans by the YAML 1.2 core schema, for data whose types matter. Strict, as other programs are. */
export function parseTypedYaml(text: string, origin: YamlOrigin): unknown {
  return valueOfDocument(parseYamlDocument(text, origin, "typed"), origin) ?? null;
}

export function isYamlMap(value: unknown): value is YamlMap {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** People capitalise keys. Of two that differ only in case, the later wins. */
export function withLowerCaseKeys<T>(map: Readonly<Record<string, T>>): Record<string, T> {
  return Object.fromEntries(Object.entries(map).map(([key, value]) => [key.toLowerCase(), value]));
}

/** An empty document is an empty map; a list or a scalar is refused. */
export function parseYamlMap(text: string, origin: YamlOrigin, onRepeats?: Adjust): YamlMap {
  const value = parseYaml(text, origin, onRepeats) ?? {};
  if (isYamlMap(value)) return value;
  throw new Failure(`expected \`key: value\` lines, found ${Array.isArray(value) ? "a list" : "plain text"}`, {
    place: { file: origin.file, line: origin.firstLine ?? 1 },
    hint: "Start each top-level line with a key and a colon.",
  });
}

/** Finds the line of a nested key, or of as much of its path as is written in place. */
export function lineFinder(text: string, adjust?: Adjust): (path: KeyPath) => number | undefined {
  const { isMap, isNode, isScalar, isSeq } = yamlLibrary();
  const meant = mendSpacing(text);
  const document = parseYamlDocument(meant, { file: "" });
  adjust?.(document);
  return (path) => {
    let node: unknown = document.contents;
    let offset: number | undefined;
    for (const step of path) {
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      const head = pair?.key ?? node;
      if (isNode(head)) offset = head.range?.[0];
    }
    return offset === undefined ? undefined : lineAt(meant, offset);
  };
}

/** A field that should be text. Anything else counts as absent. */
export function textOf(value: YamlValue | undefined): string | undefined {
  return typeof value === "string" ? value : undefined;
}

/** A field that should be a list of text. People also write one value, or several with commas. */
export function textsOf(value: YamlValue | undefined): string[] {
  const items = typeof value === "string" ? value.split(",") : Array.isArray(value) ? value : [];
  return items.flatMap((item) => (typeof item === "string" && item.trim() ? [item.trim()] : []));
}
