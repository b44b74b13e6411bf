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

type Options = SettingOptions & Pick<Param, "min" | "max" | "choices"> & { isPath?: true };

type Kind = Param["type"] | "path" | "records" | "map";

const EXPECTED: Partial<Record<Kind, string>> = {
  path: "a path",
  list: "a list of text",
  records: "a list of maps",
  map: "a map",
};

// Many settings are declared on every start, so nothing is worked out until one is read.
class Declared<T> implements Setting<T> {
  constructor(
    private readonly kind: Kind,
    readonly key: string,
    readonly fallback: T,
    readonly summary: string,
    private readonly options: Options,
  ) {
    Object.assign(this, options);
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

/** A `fallback` of null is for a setting that may be unset. */
type Declare<V> = <T extends V | null>(key: string, fallback: T, summary: string, options?: Options) => Setting<T | V>;

function settingsOf<V>(kind: Kind, usual?: Options): Declare<V> {
  return (key, fallback, summary, options) => new Declared(kind, key, fallback, summary, { ...usual, ...options });
}

export const booleanSetting: Declare<boolean> = settingsOf("boolean");
export const integerSetting: Declare<number> = settingsOf("integer");
export const numberSetting: Declare<number> = settingsOf("number");
export const textSetting: Declare<string> = settingsOf("string");
/** Read back as an absolute path; a relative one starts at the workspace. It needs trust unless it says otherwise. */
export const pathSetting: Declare<string> = settingsOf("path", { guard: "personal", isPath: true });
/** One value counts as a list of one. */
export const listSetting: Declare<string[]> = settingsOf("list");

/** Off until the user turns it on. */
export function gateSetting(key: string, summary: string, options: SettingOptions = {}): Setting<boolean> {
  return booleanSetting(key, false, summary, { guard: "when-on", ...options });
}

/** A list of maps, whose fields the feature checks when it uses them. */
export function recordsSetting(key: string, summary: string, options: SettingOptions = {}): Setting<YamlMap[]> {
  return new Declared<YamlMap[]>("records", key, [], summary, options);
}

export function mapSetting(key: string, summary: string, options: SettingOptions = {}): Setting<YamlMap> {
  return new Declared<YamlMap>("map", key, {}, summary, options);
}
