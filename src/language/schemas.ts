import { extname, isAbsolute, join } from "node:path";
import type { Context } from "../core/context.ts";
import type { Call } from "../core/definitions.ts";
import { confinedPath, suppliedPath } from "../core/gates.ts";
import { readText } from "../core/text-files.ts";
import { expandPath, PERSEUS_FOLDER } from "../core/workspace.ts";
import { Failure } from "../system/failure.ts";
import { fileFacts } from "../system/files.ts";
import { capLines, oneLine, plural } from "../text/markdown.ts";
import { parseBoolean, parseNumber } from "../text/scalars.ts";
import { compileUserPattern } from "../text/user-pattern.ts";
import { isDataMap, WrittenNumber } from "../text/written-number.ts";
import { isYamlMap, parseYamlMap, textOf, type YamlMap, type YamlValue } from "../text/yaml.ts";

const MAX_SCHEMA_DEPTH = 64;
const MAX_ERRORS_SHOWN = 20;

export interface Schema {
  file: string;
  rules: YamlMap;
}

type Kind = "map" | "list" | "string" | "integer" | "number" | "boolean" | "null";

const TYPE_NAMES: Record<Kind, readonly string[]> = {
  map: ["map", "mapping", "dict", "object"],
  list: ["seq", "sequence", "list", "array"],
  string: ["str", "string"],
  integer: ["int", "integer"],
  number: ["float", "number"],
  boolean: ["bool", "boolean"],
  null: ["null", "none"],
};

/** Finds and reads a schema. With a `call`, a document named it, so it must lie in the workspace. */
export function loadSchema(name: string, ctx: Context, call?: Pick<Call, "base" | "dependOn">): Schema {
  const folders = [join(ctx.workspace, PERSEUS_FOLDER, "schemas"), ctx.workspace, ctx.host.cwd];
  const names = extname(name) === "" ? [name, `${name}.yaml`, `${name}.yml`] : [name];
  for (const folder of isAbsolute(name) ? [ctx.workspace] : folders) {
    for (const candidate of names) {
      const path = expandPath(candidate, folder, ctx.home);
      call?.dependOn("file", path);
      if (!fileFacts(path)?.isFile()) continue;
      const file = call ? confinedPath(candidate, folder, ctx) : suppliedPath(path, ctx);
      return { file, rules: parseYamlMap(readText(file), { file }) };
    }
  }
  throw new Failure(`the schema \`${name}\` is not found`, {
    hint: `Put it in ${PERSEUS_FOLDER}/schemas/, or give its path.`,
  });
}

function kindOf(value: unknown): Kind {
  if (value === null || value === undefined) return "null";
  if (value instanceof WrittenNumber)
    return /^[+-]?(?:[\d_]+|0[xob][\da-f_]+)$/i.test(value.text) ? "integer" : "number";
  if (typeof value === "number") return Number.isInteger(value) ? "integer" : "number";
  if (typeof value === "bigint") return "integer";
  if (typeof value === "boolean") return "boolean";
  return Array.isArray(value) ? "list" : isDataMap(value) ? "map" : "string";
}

/** Existing data was written for YAML 1.1, where these words are booleans. */
function asBoolean(value: unknown): boolean | undefined {
  if (typeof value === "boolean") return value;
  return typeof value === "string" && /^(?:yes|no|on|off)$/i.test(value) ? parseBoolean(value) : undefined;
}

function wantedKind({ type }: YamlMap): Kind | undefined {
  const name = type === null ? "null" : (textOf(type)?.toLowerCase() ?? "");
  return (Object.keys(TYPE_NAMES) as Kind[]).find((kind) => TYPE_NAMES[kind].includes(name));
}

function isOfKind(value: unknown, wanted: Kind): boolean {
  if (wanted === "boolean") return asBoolean(value) !== undefined;
  return kindOf(value) === wanted || (wanted === "number" && kindOf(value) === "integer");
}

/** A schema's scalars are read as text, so the value's own kind decides how to compare. */
function isChoice(value: unknown, choice: YamlValue): boolean {
  if (typeof choice !== "string") return JSON.stringify(choice) === JSON.stringify(value);
  if (value instanceof WrittenNumber) {
    return value.text === choice || (Math.abs(value.value) < 2 ** 53 && value.value === parseNumber(choice));
  }
  if (typeof value === "number") return value === parseNumber(choice);
  if (typeof value === "boolean") return value === parseBoolean(choice);
  return (typeof value === "string" || typeof value === "bigint") && String(value) === choice;
}

/** Every way in which a value breaks a schema, each starting with its location. None repeats the value. */
export function schemaErrors({ file, rules: topRules }: Schema, data: unknown, interrupt?: () => void): string[] {
  const errors: string[] = [];
  const patterns = new Map<string, RegExp>();

  function matches(source: string, text: string): boolean {
    interrupt?.();
    if (!patterns.has(source)) patterns.set(source, compileUserPattern(source, "", interrupt));
    return patterns.get(source)?.test(text) ?? false;
  }

  function check(value: unknown, rules: YamlValue | undefined, location: string, depth: number): void {
    if (!isYamlMap(rules)) return;
    if (depth > MAX_SCHEMA_DEPTH) {
      throw new Failure(`the schema nests more than ${MAX_SCHEMA_DEPTH} deep`, { hint: "Flatten it." });
    }
    const report = (problem: string, at: string = location): void => void errors.push(`${at || "(root)"}: ${problem}`);
    const wanted = wantedKind(rules);
    if (wanted && !isOfKind(value, wanted)) {
      report(`expected ${wanted}, found ${kindOf(value)}`);
      return;
    }
    if (Array.isArray(rules.enum) && !rules.enum.some((choice) => isChoice(value, choice))) {
      report(
        `must be one of ${oneLine(rules.enum.map((choice) => textOf(choice) ?? JSON.stringify(choice)).join(", "), 200)}`,
      );
    }
    const pattern = textOf(rules.pattern);
    if (pattern !== undefined && typeof value !== "string") report(`expected string, found ${kindOf(value)}`);
    else if (pattern !== undefined && !matches(pattern, value as string)) report(`must match /${pattern}/`);

    const fields = rules.mapping ?? rules.properties;
    if (isYamlMap(fields) && !isDataMap(value)) report(`expected map, found ${kindOf(value)}`);
    else if (isYamlMap(fields) && isDataMap(value)) {
      for (const [key, field] of Object.entries(fields)) {
        const at = location ? `${location}.${key}` : key;
        if (Object.hasOwn(value, key)) check(value[key], field, at, depth + 1);
        else if (isYamlMap(field) && parseBoolean(textOf(field.required) ?? "")) report("required key is missing", at);
      }
    }
    const items = rules.sequence ?? rules.items;
    if (items && !Array.isArray(value)) report(`expected list, found ${kindOf(value)}`);
    else if (items && Array.isArray(value)) {
      const itemRules = Array.isArray(items) ? items[0] : items;
      for (const [index, item] of value.entries()) check(item, itemRules, `${location}[${index}]`, depth + 1);
    }
  }

  try {
    check(data, topRules, "", 0);
  } catch (error) {
    throw error instanceof Failure ? new Failure(error.message, { ...error.details, place: { file } }) : error;
  }
  return errors;
}

/** For a directive's `schema=`: throws unless the value, with its numbers and booleans typed, fits. */
export function requireSchema(name: string, value: unknown, ctx: Context, call: Call): void {
  const errors = schemaErrors(loadSchema(name, ctx, call), value, ctx.host.checkDeadline);
  if (errors.length === 0) return;
  throw new Failure(`the value is invalid for the schema \`${name}\` (${plural(errors.length, "error")})`, {
    hint: "Correct the value or the schema.",
    evidence: capLines(errors, MAX_ERRORS_SHOWN, "").join("\n"),
  });
}
