import { isYamlMap, type YamlMap, type YamlValue } from "../text/yaml.ts";
import { keyName } from "../text/yaml-repeats.ts";

/** One key of a config file, however it was split between dots and nested blocks. */
export interface WrittenKey {
  /** In full, with dots. */
  key: string;
  /** The keys that lead to it in the file. */
  path: readonly string[];
  value: YamlValue;
}

/** A file's keys, sorted by what Perseus can make of them. */
export interface SortedKeys {
  /** Every place that sets each known key, in the file's order. */
  known: Map<string, WrittenKey[]>;
  /** Sections that hold a list or text in place of keys. */
  misshapen: WrittenKey[];
  unknown: WrittenKey[];
}

function sectionsOf(keys: readonly string[]): Set<string> {
  const sections = new Set<string>();
  for (const key of keys) {
    for (let dot = key.indexOf("."); dot > 0; dot = key.indexOf(".", dot + 1)) sections.add(key.slice(0, dot));
  }
  return sections;
}

/** Letter case does not matter. A known key with no value, such as a section of comments, sets nothing. */
export function sortKeys(values: YamlMap, knownKeys: readonly string[]): SortedKeys {
  const sorted: SortedKeys = { known: new Map(), misshapen: [], unknown: [] };
  const spellings = new Map(knownKeys.map((key) => [key.toLowerCase(), key]));
  let sections: Set<string> | undefined;
  const walk = (map: YamlMap, prefix: string, above: readonly string[]): void => {
    for (const [name, value] of Object.entries(map)) {
      const lower = prefix + keyName(name).toLowerCase();
      const key = spellings.get(lower);
      const written = { key: key ?? lower, path: [...above, name], value };
      if (key !== undefined) {
        if (value === null) continue;
        if (!sorted.known.get(key)?.push(written)) sorted.known.set(key, [written]);
      } else if (isYamlMap(value)) {
        walk(value, `${lower}.`, written.path);
      } else {
        sections ??= sectionsOf(knownKeys);
        if (!sections.has(lower)) sorted.unknown.push(written);
        else if (value !== null) sorted.misshapen.push(written);
      }
    }
  };
  walk(values, "", []);
  return sorted;
}
