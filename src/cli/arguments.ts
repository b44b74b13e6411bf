import type { Command } from "../core/definitions.ts";
import { type AnyArgs, bindParams, type Param, type Params, paramName, positionalNames } from "../core/params.ts";
import { Failure } from "../system/failure.ts";
import { nearMiss } from "../text/near-miss.ts";

/** Every command takes these. */
export const COMMON_FLAGS: Params = {
  workspace: {
    type: "string",
    label: "DIR",
    summary: "The project to work in, when it is not the one around the current folder",
  },
  json: { type: "boolean", summary: "Print the result as JSON" },
  help: { type: "boolean", short: "h", summary: "Show this help" },
};

export function spellParam(name: string, param: Param): string {
  return param.positional ? (param.label ?? name.toUpperCase()) : `--${name}`;
}

function usage(message: string, hint?: string): Failure {
  return new Failure(message, { hint, exitCode: 2 });
}

/** Text such as `- fix the build`, `-1` or `-` is a value, however it starts. */
function looksLikeFlag(word: string): boolean {
  const name = word.split("=", 1)[0] ?? "";
  if (!name.startsWith("-") || name.includes(" ") || name.includes("\n")) return false;
  const first = name.charAt(name.startsWith("--") ? 2 : 1).toLowerCase();
  return first >= "a" && first <= "z";
}

function flagName(params: Params, spelled: string): string {
  const flags = Object.keys(params).filter((name) => !params[name]?.positional);
  const name = spelled.startsWith("--")
    ? paramName(params, spelled.slice(2))
    : flags.find((flag) => `-${params[flag]?.short}` === spelled);
  if (name && flags.includes(name)) return name;
  const near = nearMiss(spelled.replace(/^-+/, ""), flags);
  throw usage(`unknown flag ${spelled}`, near && `Did you mean --${near}?`);
}

/** Values stay exactly as typed, which is why cac does not parse them: it turns `1.10` into 1.1 and `""` into 0. */
function collect(params: Params, words: readonly string[]): Record<string, string[]> {
  const given: Record<string, string[]> = {};
  const add = (name: string, value: string): void => {
    given[name] ??= [];
    given[name].push(value);
  };
  const waiting = positionalNames(params);
  let flagsEnded = false;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    if (word === "--" && !flagsEnded) flagsEnded = true;
    else if (flagsEnded || !looksLikeFlag(word)) {
      const name = params[waiting[0] ?? ""]?.type === "list" ? waiting[0] : waiting.shift();
      if (!name) throw usage(`unexpected argument "${word}"`, "Put quotes around a value that has spaces.");
      add(name, word);
    } else {
      const equals = word.indexOf("=");
      const name = flagName(params, equals < 0 ? word : word.slice(0, equals));
      const value = equals >= 0 ? word.slice(equals + 1) : params[name]?.type === "boolean" ? "true" : words[++index];
      // `--task --status x` is a forgotten value, not a task named "--status".
      const isNextFlag = equals < 0 && value?.startsWith("--") && paramName(params, value.slice(2));
      if (value === undefined || isNextFlag) throw usage(`--${name} needs a value`);
      add(name, value);
    }
  }
  return given;
}

/** The bound arguments, common flags included, or undefined when help was asked for. */
export function parseArguments(command: Command, words: readonly string[]): AnyArgs | undefined {
  const params = { ...COMMON_FLAGS, ...command.params };
  try {
    const given = collect(params, words);
    return given.help ? undefined : bindParams(params, given, spellParam);
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    throw usage(error.message, error.details.hint ?? `See \`perseus ${command.name} --help\`.`);
  }
}
