import { isYamlMap, type YamlMap, type YamlValue } from "../text/yaml.ts";
import { convertText, describeExpected, type Param } from "./params.ts";

/**
 * When a value from the workspace's config needs `perseus trust allow`:
 * - `always`: it names a program, a host or a credential
 * - `when-on`, `when-off`: turning it that way loosens something
 * - `outside`: it is a path that leaves the workspace
 * - a function: when that says so
 */
export type Guard = "always" | "when-on" | "when-off" | "outside" | ((value: YamlValue) => boolean);

export interface SettingOptions {
  guard?: Guard;
  /** Older or newer spellings of the key, tried after it. */
  aliases?: readonly string[];
  /** Environment variables that replace the default. */
  env?: readonly string[];
  /** For lists: the workspace adds to the global list and cannot shorten it. */
  additive?: true;
  /** For gates: the `power-user` permission profile turns it on. */
  powerUser?: true;
}

export interface Setting<T> extends SettingOptions {
  key: string;
  summary: string;
  /** For paths, `$P` stands for the state folder. */
  fallback: T;
  /** What a value must be, as in "true or false". */
  expects: string;
  isPath?: true;
  /** Undefined when the value is not of the right kind. */
  read(value: YamlValue): T | undefined;
}

type Limits = Pick<Param, "min" | "max" | "choices">;

function scalarSetting<T>(
  type: Param["type"],
  key: string,
  fallback: T,
  summary: string,
  options: SettingOptions & Limits,
): Setting<T> {
  const param = { type, min: options.min, max: options.max, choices: options.choices };
  const read = (value: YamlValue): T | undefined =>
    typeof value === "string" ? (convertText(param, value) as T) : undefined;
  return { ...options, key, fallback, summary, expects: describeExpected(param), read };
}

export function booleanSetting(
  key: string,
  fallback: boolean,
  summary: string,
  options: SettingOptions = {},
): Setting<boolean> {
  return scalarSetting("boolean", key, fallback, summary, options);
}

/** Off until the user turns it on. */
export function gateSetting(key: string, summary: string, options: SettingOptions = {}): Setting<boolean> {
  return booleanSetting(key, false, summary, { guard: "when-on", ...options });
}

export function integerSetting<T extends number | null>(
  key: string,
  fallback: T,
  summary: string,
  options: SettingOptions & Limits = {},
): Setting<T | number> {
  return scalarSetting("integer", key, fallback, summary, { min: 0, ...options });
}

export function numberSetting(
  key: string,
  fallback: number,
  summary: string,
  options: SettingOptions & Limits = {},
): Setting<number> {
  return scalarSetting("number", key, fallback, summary, { min: 0, ...options });
}

export function textSetting<T extends string | null>(
  key: string,
  fallback: T,
  summary: string,
  options: SettingOptions & Limits = {},
): Setting<T | string> {
  return scalarSetting("string", key, fallback, summary, options);
}

/** Read back as an absolute path; a relative one starts at the workspace. */
export function pathSetting<T extends string | null>(
  key: string,
  fallback: T,
  summary: string,
  options: SettingOptions = {},
): Setting<T | string> {
  return { ...textSetting(key, fallback, summary, { guard: "outside", ...options }), expects: "a path", isPath: true };
}

/** One value counts as a list of one. */
export function listSetting(
  key: string,
  fallback: string[],
  summary: string,
  options: SettingOptions = {},
): Setting<string[]> {
  const read = (value: YamlValue): string[] | undefined => {
    const items = Array.isArray(value) ? value : [value];
    return items.every((item) => typeof item === "string") ? items : undefined;
  };
  return { ...options, key, fallback, summary, expects: "a list of text", read };
}

/** A list of maps, whose fields the feature checks when it uses them. */
export function recordsSetting(key: string, summary: string, options: SettingOptions = {}): Setting<YamlMap[]> {
  const read = (value: YamlValue): YamlMap[] | undefined =>
    Array.isArray(value) && value.every(isYamlMap) ? value : undefined;
  return { ...options, key, fallback: [], summary, expects: "a list of maps", read };
}

export function mapSetting(key: string, summary: string, options: SettingOptions = {}): Setting<YamlMap> {
  return {
    ...options,
    key,
    fallback: {},
    summary,
    expects: "a map",
    read: (value) => (isYamlMap(value) ? value : undefined),
  };
}
