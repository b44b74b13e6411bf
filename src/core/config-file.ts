import { Failure } from "../system/failure.ts";
import { isYamlMap, lineFinder, parseYamlMap, type YamlValue } from "../text/yaml.ts";
import { markRepeats, withLastRepeats } from "../text/yaml-repeats.ts";
import { KnownKeys, type SortedKeys, sortKeys, type WrittenKey } from "./config-keys.ts";
import type { Setting } from "./settings.ts";
import { readTextIfPresent } from "./text-files.ts";

const MAX_CONFIG_BYTES = 1024 * 1024;

export interface ConfigFile extends SortedKeys {
  path: string;
  text: string;
  lineOf?: (path: readonly string[]) => number | undefined;
}

/** A value as a file holds it, under the spelling of the key that the file uses. */
export interface Written extends WrittenKey {
  /** A key that is given two values, of which this holds the last: the setting's own, or one inside its value. */
  repeated?: string;
}

export function emptyConfigFile(path: string): ConfigFile {
  return { path, text: "", known: new Map(), misshapen: [], unknown: [] };
}

export function readConfigFile(path: string, knownKeys: () => KnownKeys): ConfigFile {
  const text = readTextIfPresent(path, MAX_CONFIG_BYTES) ?? "";
  if (text === "") return emptyConfigFile(path);
  return { path, text, ...sortKeys(parseYamlMap(text, { file: path }, markRepeats), knownKeys()) };
}

/** Another program's JSON config, with its scalars as text like those of a YAML one. Its keys are asked for one by one. */
export function readJsonConfigFile(path: string): (key: string) => ConfigFile {
  const text = readTextIfPresent(path, MAX_CONFIG_BYTES) ?? "";
  if (text.trim() === "") return () => emptyConfigFile(path);
  const { parseJson } = require("../text/exact-json.ts") as typeof import("../text/exact-json.ts");
  const values = JSON.parse(JSON.stringify(parseJson(text, path, "rounded")), (_key, value) =>
    typeof value === "object" ? value : String(value),
  );
  if (isYamlMap(values))
    return (key) => ({ path, text, ...sortKeys(values, new KnownKeys(` =${key.toLowerCase()} `)) });
  throw new Failure("the config must be a JSON object", { place: { file: path }, hint: "Put its keys in braces." });
}

export function configFailure(file: ConfigFile, { path }: WrittenKey, message: string, hint: string): Failure {
  file.lineOf ??= lineFinder(file.text, markRepeats);
  return new Failure(message, { place: { file: file.path, line: file.lineOf(path) }, hint });
}

/** Merges a key that a file repeats, when its values are maps, or lists of an additive setting. */
function joined(places: readonly WrittenKey[], isAdditive: boolean, repeated: string[]): YamlValue {
  const values = places.map(({ value }) => withLastRepeats(value, repeated));
  const last = values.at(-1) ?? null;
  if (values.length === 1) return last;
  if (isAdditive) return values.flat();
  const differ = (all: YamlValue[]): boolean => new Set(all.map((value) => JSON.stringify(value))).size > 1;
  if (!values.every(isYamlMap)) {
    if (differ(values)) repeated.push(places[0]?.key ?? "");
    return last;
  }
  const entries = values.flatMap((value) => Object.entries(value));
  for (const [name, all] of Map.groupBy(entries, ([name]) => name)) {
    if (differ(all.map(([, value]) => value))) repeated.push(name);
  }
  return Object.fromEntries(entries);
}

export function writtenValue(
  file: ConfigFile,
  setting: Pick<Setting<unknown>, "key" | "aliases" | "additive">,
): Written | undefined {
  if (file.text === "") return undefined;
  for (const key of [setting.key, ...(setting.aliases ?? [])]) {
    const section = file.misshapen.find((written) => key.startsWith(`${written.key}.`));
    if (section) {
      const message = `\`${section.key}\` must be a section of keys`;
      throw configFailure(file, section, message, "Indent its keys below it, or remove it.");
    }
    const places = file.known.get(key.toLowerCase());
    const last = places?.at(-1);
    if (!places || !last) continue;
    const repeated: string[] = [];
    return { ...last, key, value: joined(places, setting.additive === true, repeated), repeated: repeated[0] };
  }
  return undefined;
}
