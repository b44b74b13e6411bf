import { isYamlMap, type YamlMap, type YamlValue } from "../text/yaml.ts";
import { keyName } from "../text/yaml-repeats.ts";

/** One key of a config file, however it was split between dots and nested blocks. */
export interface WrittenKey {
  /** In full, with dots, in lower case. */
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

/** Searched as one text, since splitting it into a set would slow every start. */
export class KnownKeys {
  /** Each key stands in lower case, after ` =` and before a space. */
  constructor(private readonly text: string) {}

  has(key: string): boolean {
    return !key.includes(" ") && this.text.includes(` =${key} `);
  }

  hasSection(name: string): boolean {
    return !name.includes(" ") && this.text.includes(` =${name}.`);
  }

  list(): string[] {
    return this.text.match(/(?<= =)\S+/g) ?? [];
  }
}

/** Letter case does not matter. A known key with no value, such as a section of comments, sets nothing. */
export function sortKeys(values: YamlMap, keys: KnownKeys): SortedKeys {
  const sorted: SortedKeys = { known: new Map(), misshapen: [], unknown: [] };
  const walk = (map: YamlMap, prefix: string, above: readonly string[]): void => {
    for (const [name, value] of Object.entries(map)) {
      const key = prefix + keyName(name).toLowerCase();
      const written = { key, path: [...above, name], value };
      if (keys.has(key)) {
        if (value !== null && !sorted.known.get(key)?.push(written)) sorted.known.set(key, [written]);
      } else if (isYamlMap(value)) walk(value, `${key}.`, written.path);
      else if (!keys.hasSection(key)) sorted.unknown.push(written);
      else if (value !== null) sorted.misshapen.push(written);
    }
  };
  walk(values, "", []);
  return sorted;
}
