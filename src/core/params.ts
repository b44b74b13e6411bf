import { Failure } from "../system/failure.ts";
import { parseBoolean, parseNumber } from "../text/scalars.ts";

/** One argument of a command or directive. Its key is the flag or option name. */
export interface Param {
  /** A `list` flag may be repeated; a positional `list` takes all the remaining words. */
  type: "string" | "integer" | "number" | "boolean" | "list";
  summary: string;
  positional?: true;
  required?: true;
  default?: string | number | boolean;
  choices?: readonly string[];
  /** The choices are assistants, so every spelling of each one counts. */
  namesAssistant?: true;
  min?: number;
  max?: number;
  /** One letter, for commands. */
  short?: string;
  aliases?: readonly string[];
  /** What help calls the value, such as `FILE`. */
  label?: string;
  /** Directives only: a shell command, which keeps its backslashes and, unquoted, takes the rest of the line. */
  verbatim?: true;
  /** Directives only: in a quoted value, `\n`, `\t`, `\xNN` and `\uNNNN` stand for their characters. */
  escapes?: true;
}

export type Params = Readonly<Record<string, Param>>;

type ValueOf<P extends Param> = P extends { choices: readonly (infer Choice)[]; type: "string" }
  ? Choice
  : { string: string; integer: number; number: number; boolean: boolean; list: string[] }[P["type"]];

type AlwaysSet = { required: true } | { default: unknown } | { type: "boolean" | "list" };

export type Args<P extends Params> = {
  -readonly [Name in keyof P]: P[Name] extends AlwaysSet ? ValueOf<P[Name]> : ValueOf<P[Name]> | undefined;
};

export type ArgValue = string | number | boolean | string[] | undefined;
export type AnyArgs = Record<string, ArgValue>;

/** The declared name for a name as typed: aliases count, and letter case and `_` against `-` do not. */
export function paramName(params: Params, typed: string): string | undefined {
  if (Object.hasOwn(params, typed)) return typed;
  const plain = (name: string): string => name.toLowerCase().replaceAll("_", "-");
  return Object.keys(params).find((name) =>
    [name, ...(params[name]?.aliases ?? [])].some((spelling) => plain(spelling) === plain(typed)),
  );
}

export function positionalNames(params: Params): string[] {
  return Object.keys(params).filter((name) => params[name]?.positional);
}

export function describeExpected({ type, choices, min, max }: Pick<Param, "type" | "choices" | "min" | "max">): string {
  if (choices) return `one of ${choices.join(", ")}`;
  if (type === "boolean") return "true or false";
  if (type === "string" || type === "list") return "text";
  const kind = type === "integer" ? "a whole number" : "a number";
  if (min !== undefined && max !== undefined) return `${kind} from ${min} to ${max}`;
  return min === undefined ? kind : `${kind} of ${min} or more`;
}

/** Undefined when the text is not a value of that kind. */
export function convertText(param: Omit<Param, "summary">, text: string): string | number | boolean | undefined {
  if (param.choices?.includes(text)) return text;
  if (param.namesAssistant) {
    const { assistantName } = require("./assistant-files.ts") as typeof import("./assistant-files.ts");
    return param.choices?.find((choice) => assistantName(choice) === assistantName(text));
  }
  if (param.choices) return param.choices.find((choice) => choice.toLowerCase() === text.toLowerCase());
  if (param.type === "boolean") return parseBoolean(text);
  if (param.type === "string" || param.type === "list") return text;
  const value = parseNumber(text);
  if (value === undefined || (param.type === "integer" && !Number.isInteger(value))) return undefined;
  return value < (param.min ?? value) || value > (param.max ?? value) ? undefined : value;
}

/**
 * Checks and converts arguments for every caller: the command line, a document or a protocol.
 * `given` is keyed by declared name, and `spell` writes a name as that caller's user would.
 */
export function bindParams(
  params: Params,
  given: Readonly<Record<string, unknown>>,
  spell: (name: string, param: Param) => string,
): AnyArgs {
  const args: AnyArgs = {};
  for (const name in params) {
    const param = params[name] as Param;
    const raw = given[name];
    const values = raw === undefined || raw === null ? [] : Array.isArray(raw) ? raw : [raw];
    if (values.length === 0 && param.required) throw new Failure(`${spell(name, param)} is missing`, { exitCode: 2 });
    const converted = values.map((item) => {
      const value = typeof item === "object" ? undefined : convertText(param, String(item));
      if (value !== undefined) return value;
      const problem = `${spell(name, param)} must be ${describeExpected(param)}, not ${JSON.stringify(item)}`;
      throw new Failure(problem, { exitCode: 2 });
    });
    if (param.type === "list") args[name] = converted as string[];
    else args[name] = converted.at(-1) ?? param.default ?? (param.type === "boolean" ? false : undefined);
  }
  return args;
}
