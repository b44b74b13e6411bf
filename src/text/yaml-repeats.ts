import type { Document } from "yaml";
import {
  isYamlMap,
  mendSpacing,
  parseYamlDocument,
  parseYamlMap,
  valueOfDocument,
  type YamlMap,
  type YamlOrigin,
  type YamlValue,
  yamlLibrary,
} from "./yaml.ts";
import { readYamlSubset } from "./yaml-subset.ts";

// YAML readers let the last of two equal keys win. Here each repeat stays, with this mark and a number after its name.
const MARK = "\0";

function documentWithRepeats(text: string, origin: YamlOrigin): Document {
  const { isScalar, visit } = yamlLibrary();
  const document = parseYamlDocument(text, origin);
  visit(document, {
    Map(_, { items }) {
      const seen = new Set<string>();
      for (const [index, { key }] of items.entries()) {
        if (!isScalar(key) || typeof key.value !== "string" || key.value === "<<") continue;
        if (seen.has(key.value)) key.value = `${key.value}${MARK}${index}`;
        else seen.add(key.value);
      }
    },
  });
  return document;
}

/** Like `parseYamlMap`, and keeps every repeated key. `keyName` gives such a key's name. */
export function parseKeepingRepeats(text: string, origin: YamlOrigin): YamlMap {
  const quick = readYamlSubset(text, "give up");
  const value = quick === undefined ? valueOfDocument(documentWithRepeats(mendSpacing(text), origin), origin) : quick;
  return isYamlMap(value) ? value : parseYamlMap(text, origin);
}

export function keyName(key: string): string {
  const end = key.indexOf(MARK);
  return end < 0 ? key : key.slice(0, end);
}

/** The value as other readers take it. The names that lost an earlier value that way are added to `repeated`. */
export function withLastRepeats(value: YamlValue, repeated: string[]): YamlValue {
  if (Array.isArray(value)) return value.map((item) => withLastRepeats(item, repeated));
  if (!isYamlMap(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => {
      if (key.includes(MARK)) repeated.push(keyName(key));
      return [keyName(key), withLastRepeats(inner, repeated)];
    }),
  );
}

/** Finds the line of a path of keys from `parseKeepingRepeats`, or of as much of it as is written in place. */
export function lineFinder(text: string): (path: readonly string[]) => number | undefined {
  const { isMap, isScalar } = yamlLibrary();
  const mended = mendSpacing(text);
  const { contents } = documentWithRepeats(mended, { file: "" });
  return (path) => {
    let node: unknown = contents;
    let offset: number | undefined;
    for (const name of path) {
      const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === name) : undefined;
      if (isScalar(pair?.key)) offset = pair.key.range?.[0];
      node = pair?.value;
    }
    return offset === undefined ? undefined : mended.slice(0, offset).split("\n").length;
  };
}
