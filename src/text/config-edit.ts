import { catchFailure, Failure } from "../system/failure.ts";
import { parseJson } from "./exact-json.ts";
import { parseToml } from "./exact-toml.ts";
import { removeJsonKey, setJsonKey } from "./jsonc-edit.ts";
import { isJsonMap, type Json, type JsonMap, type KeyPath, valueAt, withValue } from "./key-path.ts";
import { removeTomlKey, setTomlKey } from "./toml-edit.ts";
import { parseTypedYaml } from "./yaml.ts";
import { removeYamlKey, setYamlKey } from "./yaml-edit.ts";

// Sets or removes one key in another program's settings file, and leaves every other character as it is.
// The file's name picks the format. Each result is parsed again, and refused unless only that key changed.

export type { Json };

interface Format {
  parse(text: string, file: string): unknown;
  /** Undefined when the file is laid out in a way that the editor cannot extend. */
  set(text: string, path: KeyPath, value: Json, newline: string): string | undefined;
  remove(text: string, path: KeyPath): string | undefined;
  commentMarks: RegExp;
}

const JSONC: Format = {
  parse: (text, file) => (/^(?:\s|\/\/.*(?!.))*$/.test(text) ? {} : parseJson(text, file, "rounded")),
  set: setJsonKey,
  remove: removeJsonKey,
  commentMarks: /\/[/*]/g,
};

const TOML: Format = {
  parse: (text, file) => {
    // The exact reader words the errors, but wraps numbers.
    parseToml(text, file);
    return Bun.TOML.parse(text);
  },
  set: setTomlKey,
  remove: removeTomlKey,
  commentMarks: /#/g,
};

const YAML: Format = {
  parse: (text, file) => {
    if (!/\r(?!\n)/.test(text)) return parseTypedYaml(text, { file }) ?? {};
    // The library would read all such lines as one, and so miss their keys.
    throw new Failure("a line ends in a bare carriage return", { place: { file }, hint: "Save it with LF or CRLF." });
  },
  set: setYamlKey,
  remove: removeYamlKey,
  commentMarks: /#/g,
};

function formatOf(file: string): Format {
  return /\.toml$/i.test(file) ? TOML : /\.ya?ml$/i.test(file) ? YAML : JSONC;
}

export function readConfig(text: string, file: string): JsonMap {
  const value = formatOf(file).parse(text, file) as Json;
  if (isJsonMap(value)) return value;
  throw new Failure("expected keys and their values at the top", { place: { file }, hint: "Correct or move it." });
}

function isEmpty(value: Json | undefined): boolean {
  return value === null || (typeof value === "object" && Object.keys(value).length === 0);
}

/** A YAML key or TOML table that loses its last entry reads as null or vanishes, so those differences do not count. */
function withoutEmptyParents(data: Json, path: KeyPath): Json {
  let pruned = data;
  for (let length = path.length - 1; length > 0; length--) {
    const parent = path.slice(0, length);
    if (isEmpty(valueAt(pruned, parent))) pruned = withValue(pruned, parent, undefined);
  }
  return pruned;
}

function checked(edited: string | undefined, expected: Json, path: KeyPath, file: string): string {
  const isRight = (text: string): boolean =>
    Bun.deepEquals(withoutEmptyParents(readConfig(text, file), path), withoutEmptyParents(expected, path));
  if (edited !== undefined && catchFailure(() => isRight(edited))) return edited;
  throw new Failure(`cannot change \`${path.join(".")}\` without disturbing the rest`, {
    place: { file },
    hint: "Write that key once, with its entries on lines of their own and no anchors.",
  });
}

/** Missing parents are created. An index equal to a list's length adds to the list. */
export function setConfigKey(text: string, path: KeyPath, value: Json, file: string): string {
  const data = readConfig(text, file);
  if (Bun.deepEquals(valueAt(data, path), value)) return text;
  path.forEach((step, depth) => {
    const parent = valueAt(data, path.slice(0, depth)) ?? null;
    const wantsList = typeof step === "number";
    if (parent === null || (wantsList ? Array.isArray(parent) : isJsonMap(parent))) return;
    throw new Failure(`\`${path.slice(0, depth).join(".")}\` must be ${wantsList ? "a list" : "a map"}`, {
      place: { file },
      hint: "Correct it, or remove it.",
    });
  });
  const edited = formatOf(file).set(text, path, value, text.includes("\r\n") ? "\r\n" : "\n");
  return checked(edited, withValue(data, path, value), path, file);
}

/** Parents that are left empty go too, unless they hold a comment. */
export function removeConfigKey(text: string, path: KeyPath, file: string): string {
  const data = readConfig(text, file);
  if (valueAt(data, path) === undefined) return text;
  const { remove, commentMarks } = formatOf(file);
  const edited = checked(remove(text, path), withValue(data, path, undefined), path, file);
  const parent = path.slice(0, -1);
  if (parent.length === 0 || !isEmpty(valueAt(readConfig(edited, file), parent))) return edited;
  const pruned = removeConfigKey(edited, parent, file);
  return pruned.match(commentMarks)?.length === edited.match(commentMarks)?.length ? pruned : edited;
}
