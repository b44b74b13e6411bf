import { isYamlMap, type YamlMap, type YamlValue } from "../text/yaml.ts";
import { convertText, describeExpected, type Param } from "./params.ts";

/**
 * When a value from the workspace's config needs `perseus trust allow`:
 * - `always`: it names a program, a host or a credential
 * - `when-on`, `when-off`: turning it that way loosens something
 * - `personal`: it is a path to personal data, wherever it leads
 * - `outside`: it is a path to the project's own files, and leaves the workspace
 * - `keeps-less`: it is a count of personal records to keep, below the person's own; 0 keeps all
 * - a function: when that says so
 */
export type Guard =
  "always" | "when-on" | "when-off" | "personal" | "outside" | "keeps-less" | ((value: YamlValue) => boolean);

export interface SettingOptions {
  guard?: Guard;
  /** Older or newer spellings of the key, tried after it. */
  aliases?: readonly string[];
  /** Environment variables that replace the default. */
  env?: readonly string[];
  /** For lists: the workspace adds to the global list and cannot shorten it. */
  additive?: true;
  /**
   * For a masking rule, a token or a list of refusals. While it cannot be read, asking for it fails. An unknown key
   * counts as an attempt at it when that is a near miss, or matches this.
   */
  protects?: RegExp;
  /** For gates: the `power-user` permission profile turns it on. */
  powerUser?: true;
  /** A JSON file that may hold it under another key: the one that `env` names, else `file` in the state folder or workspace. */
  companion?: { file: string; env: string; key: string };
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

type Kind = Param["type"] | "path" | "records" | "map";

const EXPECTED: Partial<Record<Kind, string>> = {
  path: "a path",
  list: "a list of text",
  records: "a list of maps",
  map: "a map",
};

// Every setting is declared on every start, so each is one object of one shape, with nothing worked out yet.
class Declared<T> implements Setting<T> {
  readonly guard: Guard | undefined;
  readonly aliases: readonly string[] | undefined;
  readonly env: readonly string[] | undefined;
  readonly additive: true | undefined;
  readonly protects: RegExp | undefined;
  readonly powerUser: true | undefined;
  readonly companion: SettingOptions["companion"];
  readonly isPath: true | undefined;

  constructor(
    private readonly kind: Kind,
    readonly key: string,
    readonly fallback: T,
    readonly summary: string,
    private readonly options: SettingOptions & Limits,
    guard?: Guard,
  ) {
    this.guard = options.guard ?? guard;
    this.aliases = options.aliases;
    this.env = options.env;
    this.additive = options.additive;
    this.protects = options.protects;
    this.powerUser = options.powerUser;
    this.companion = options.companion;
    this.isPath = kind === "path" || undefined;
  }

  get expects(): string {
    return EXPECTED[this.kind] ?? describeExpected(this.param());
  }

  read(value: YamlValue): T | undefined {
    if (this.kind === "map") return isYamlMap(value) ? (value as T) : undefined;
    if (this.kind === "records") return Array.isArray(value) && value.every(isYamlMap) ? (value as T) : undefined;
    if (this.kind !== "list") return typeof value === "string" ? (convertText(this.param(), value) as T) : undefined;
    const items = Array.isArray(value) ? value : [value];
    return items.every((item) => typeof item === "string") ? (items as T) : undefined;
  }

  private param(): Omit<Param, "summary"> {
    const { min = 0, max, choices } = this.options;
    return { type: this.kind === "path" ? "string" : (this.kind as Param["type"]), min, max, choices };
  }
}

export function booleanSetting(
  key: string,
  fallback: boolean,
  summary: string,
  options: SettingOptions = {},
): Setting<boolean> {
  return new Declared("boolean", key, fallback, summary, options);
}

/** Off until the user turns it on. */
export function gateSetting(key: string, summary: string, options: SettingOptions = {}): Setting<boolean> {
  return new Declared("boolean", key, false, summary, options, "when-on");
}

export function integerSetting<T extends number | null>(
  key: string,
  fallback: T,
  summary: string,
  options: SettingOptions & Limits = {},
): Setting<T | number> {
  return new Declared("integer", key, fallback, summary, options);
}

export function numberSetting(
  key: string,
  fallback: number,
  summary: string,
  options: SettingOptions & Limits = {},
): Setting<number> {
  return new Declared("number", key, fallback, summary, options);
}

export function textSetting<T extends string | null>(
  key: string,
  fallback: T,
  summary: string,
  options: SettingOptions & Limits = {},
): Setting<T | string> {
  return new Declared("string", key, fallback, summary, options);
}

/** Read back as an absolute path; a relative one starts at the workspace. It needs trust unless it says otherwise. */
export function pathSetting<T extends string | null>(
  key: string,
  fallback: T,
  summary: string,
  options: SettingOptions = {},
): Setting<T | string> {
  return new Declared("path", key, fallback, summary, options, "personal");
}

/** One value counts as a list of one. */
export function listSetting(
  key: string,
  fallback: string[],
  summary: string,
  options: SettingOptions = {},
): Setting<string[]> {
  return new Declared("list", key, fallback, summary, options);
}

/** A list of maps, whose fields the feature checks when it uses them. */
export function recordsSetting(key: string, summary: string, options: SettingOptions = {}): Setting<YamlMap[]> {
  return new Declared<YamlMap[]>("records", key, [], summary, options);
}

export function mapSetting(key: string, summary: string, options: SettingOptions = {}): Setting<YamlMap> {
  return new Declared<YamlMap>("map", key, {}, summary, options);
}
