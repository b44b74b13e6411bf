import type { Document } from "yaml";
import { Failure } from "../system/failure.ts";
import { readYamlSubset } from "./yaml-subset.ts";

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

/** The parser of record, for callers that need ranges or comments. */
export function parseYamlDocument(text: string, origin: YamlOrigin, scalars: "text" | "typed" = "text"): Document {
  const document = yamlLibrary().parseDocument(text, {
    ...(scalars === "text" ? { schema: "failsafe", customTags: ["null"], stringKeys: true } : {}),
    merge: true,
    // PyYAML lets the last of two equal keys win, and the check costs quadratic time.
    uniqueKeys: false,
    prettyErrors: false,
    logLevel: "error",
  });
  const error = document.errors[0];
  if (!error) return document;
  const cause = error.code === "MULTIPLE_DOCS" ? "more than one document" : error.message.split("\n")[0];
  throw new Failure(`invalid YAML: ${cause}`, {
    place: { file: origin.file, line: lineAt(text, error.pos[0]) + (origin.firstLine ?? 1) - 1 },
    hint: "Check the indentation and quotes there.",
  });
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

export function parseYamlWithLibrary(text: string, origin: YamlOrigin): YamlValue {
  return (valueOfDocument(parseYamlDocument(text, origin), origin) ?? null) as YamlValue;
}

export function parseYaml(text: string, origin: YamlOrigin): YamlValue {
  const quick = readYamlSubset(text);
  return quick === undefined ? parseYamlWithLibrary(text, origin) : quick;
}

/** Numbers and booleans by the YAML 1.2 core schema, for data whose types matter. */
export function parseTypedYaml(text: string, origin: YamlOrigin): unknown {
  return valueOfDocument(parseYamlDocument(text, origin, "typed"), origin) ?? null;
}

export function isYamlMap(value: unknown): value is YamlMap {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** An empty document is an empty map; a list or a scalar is refused. */
export function parseYamlMap(text: string, origin: YamlOrigin): YamlMap {
  const value = parseYaml(text, origin) ?? {};
  if (isYamlMap(value)) return value;
  throw new Failure(`expected \`key: value\` lines, found ${Array.isArray(value) ? "a list" : "plain text"}`, {
    place: { file: origin.file, line: origin.firstLine ?? 1 },
    hint: "Start each top-level line with a key and a colon.",
  });
}

/** The line that holds a nested key, for messages. */
export function lineOfKey(text: string, keys: readonly (string | number)[]): number | undefined {
  const { isMap, isNode, isScalar } = yamlLibrary();
  const document = parseYamlDocument(text, { file: "" });
  const parent = keys.length > 1 ? document.getIn(keys.slice(0, -1), true) : document.contents;
  const node = isMap(parent)
    ? parent.items.find(({ key }) => isScalar(key) && key.value === keys.at(-1))?.key
    : document.getIn(keys, true);
  return isNode(node) && node.range ? lineAt(text, node.range[0]) : undefined;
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
