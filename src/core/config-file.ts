import { Failure } from "../system/failure.ts";
import { isYamlMap, lineOfKey, parseYamlMap, type YamlMap, type YamlValue } from "../text/yaml.ts";
import type { Setting } from "./settings.ts";
import { readTextIfPresent } from "./text-files.ts";

const MAX_CONFIG_BYTES = 1024 * 1024;

export interface ConfigFile {
  path: string;
  text: string;
  values: YamlMap;
}

/** A value as a file holds it, under the spelling of the key that the file uses. */
export interface Written {
  key: string;
  value: YamlValue;
}

export function readConfigFile(path: string): ConfigFile {
  const text = readTextIfPresent(path, MAX_CONFIG_BYTES) ?? "";
  return { path, text, values: text === "" ? {} : parseYamlMap(text, { file: path }) };
}

/** Another program's JSON config, with its scalars as text like those of a YAML one. */
export function readJsonConfigFile(path: string): ConfigFile {
  const text = readTextIfPresent(path, MAX_CONFIG_BYTES) ?? "";
  if (text.trim() === "") return { path, text: "", values: {} };
  const { parseJson } = require("../text/exact-json.ts") as typeof import("../text/exact-json.ts");
  const values = JSON.parse(JSON.stringify(parseJson(text, path, "rounded")), (_key, value) =>
    typeof value === "object" ? value : String(value),
  );
  if (isYamlMap(values)) return { path, text, values };
  throw new Failure("the config must be a JSON object", { place: { file: path }, hint: "Put its keys in braces." });
}

export function configFailure(file: ConfigFile, key: string, message: string, hint: string): Failure {
  return new Failure(message, { place: { file: file.path, line: lineOfKey(file.text, key.split(".")) }, hint });
}

function valueAt(file: ConfigFile, key: string): YamlValue {
  let value: YamlValue = file.values;
  const parts = key.split(".");
  for (const [depth, part] of parts.entries()) {
    // A section whose keys are all commented out is null.
    if (value === null) return null;
    if (!isYamlMap(value)) {
      const section = parts.slice(0, depth).join(".");
      throw configFailure(
        file,
        section,
        `\`${section}\` must be a section of keys`,
        "Indent its keys below it, or remove it.",
      );
    }
    value = value[part] ?? null;
  }
  return value;
}

export function writtenValue(
  file: ConfigFile,
  setting: Pick<Setting<unknown>, "key" | "aliases">,
): Written | undefined {
  if (file.text === "") return undefined;
  for (const key of [setting.key, ...(setting.aliases ?? [])]) {
    const value = valueAt(file, key);
    if (value !== null) return { key, value };
  }
  return undefined;
}
