import type { Document } from "yaml";
import { isYamlMap, type YamlValue, yamlLibrary } from "./yaml.ts";

// YAML readers let the last of two equal keys win. Here each repeat stays, with this mark and a number after its name.
const MARK = "\0";

/** For `parseYaml` and `lineFinder`. `keyName` gives such a key's name. */
export function markRepeats(document: Document): void {
  const { isScalar, visit } = yamlLibrary();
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
