import { Failure } from "../../system/failure.ts";
import { isJsonMap, type Json, type JsonMap } from "../../text/key-path.ts";
import { isSecretName } from "../../text/redaction.ts";
import { listOf } from "../agent-sync/parse-documents.ts";
import type { McpRules } from "../assistants/adapter.ts";

const REFERENCE = /\$\{[^}]+\}/;
const SECRET_HEADER = /^(?:(?:proxy-)?authorization|cookie)$|[_-](?:key|auth|pat)$/i;
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)([^\s/@]+)(?=@)/g;
const ASSIGNMENT = /((?:^-*|[?&])([\w.-]+)=)([^&#\s]+)/g;

function mapTexts(value: Json, change: (text: string) => string): Json {
  if (typeof value === "string") return change(value);
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change));
  if (!isJsonMap(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, mapTexts(item, change)]));
}

function withCanonicalVariables(entry: JsonMap, spelling: string | undefined): JsonMap {
  if (!spelling) return entry;
  const pattern = new RegExp(spelling.split("NAME").map(RegExp.escape).join("(\\w+)"), "g");
  return mapTexts(entry, (text) => text.replace(pattern, (_, name) => `\${${name}}`)) as JsonMap;
}

function mapOf(value: Json | undefined): JsonMap {
  return isJsonMap(value) ? value : {};
}

/** One of an assistant's server entries, in the common shape. */
export function canonicalServer(name: string, given: Json, rules: McpRules, file: string): JsonMap {
  const entry = { ...withCanonicalVariables(mapOf(given), rules.variable) };
  const take = (key: string | undefined): Json | undefined => {
    const value = key === undefined ? undefined : entry[key];
    if (key !== undefined) delete entry[key];
    return value;
  };
  const reference = (variable: Json): string => `\${${variable}}`;
  const [command, ...args] = [take("command") ?? [], take("args") ?? []].flat();
  const streamed = take("httpUrl");
  const url = take("url") ?? streamed;
  const type = take("type");
  const env = { ...mapOf(take(rules.envKey ?? "env")) };
  const headers = { ...mapOf(take(rules.headersKey ?? "headers")) };
  for (const variable of listOf(take(rules.byName?.env))) env[variable] ??= reference(variable);
  for (const [key, variable] of Object.entries(mapOf(take(rules.byName?.headers)))) headers[key] = reference(variable);
  const bearer = take(rules.byName?.bearer);
  if (bearer) headers.Authorization = `Bearer ${reference(bearer)}`;
  if (typeof command !== "string" && typeof url !== "string") {
    throw new Failure(`the server ${name} has no command or URL`, { place: { file }, hint: "Correct or remove it." });
  }
  const isSse = type === "sse" || (!streamed && type !== "http" && /\/sse\/?(?:\?|$)/.test(String(url)));
  const parts = command ? { command, args } : { type: isSse ? "sse" : "http", url };
  const isFilled = ([, value]: [string, unknown]): boolean =>
    typeof value !== "object" || !!Object.keys(value ?? {})[0];
  return { ...Object.fromEntries(Object.entries({ ...parts, env, headers }).filter(isFilled)), ...entry } as JsonMap;
}

/** Replaces each literal secret with a reference to a variable, which `onVariable` is told. */
export function withoutSecrets(
  server: string,
  settings: Json,
  redact: (text: string) => string,
  onVariable: (name: string) => void,
): Json {
  const values = new Map<string, string>();
  const refer = (label: string, value: string): string => {
    if (REFERENCE.test(value) || /^\$[A-Z_]+$/.test(value)) return value;
    const base = label
      .toUpperCase()
      .replace(/\W+/g, "_")
      .replace(/^(?=\d)/, "_");
    let name = base;
    for (let count = 2; (values.get(name) ?? value) !== value; count++) name = `${base}_${count}`;
    values.set(name, value);
    onVariable(name);
    return `\${${name}}`;
  };
  const isSecret = (key: string): boolean => isSecretName(key) || SECRET_HEADER.test(key);
  const scrubText = (text: string, key: string, isVariable: boolean): string => {
    // A variable keeps its own name, since some assistants can only pass one on unchanged.
    const label = isVariable ? key : `${server}_${key.replace(/^-+/, "")}`;
    const [, scheme = "", rest = ""] = /^((?:[\w-]+: *)?(?:Bearer|Basic|Token) )?([\s\S]*)$/i.exec(text) ?? [];
    if (rest === "") return text;
    if (isSecret(key) || /Bearer |Authorization/i.test(scheme)) return scheme + refer(label, rest);
    const inPlace = text
      .replace(URL_PASSWORD, (_, before, password) => before + refer(`${server}_PASSWORD`, password))
      .replace(ASSIGNMENT, (all, before, name, value) =>
        isSecret(name) || name === "key" ? before + refer(`${server}_${name.replace(/^-+/, "")}`, value) : all,
      );
    if (isVariable && inPlace !== text) return refer(label, text);
    const literal = inPlace.replace(/\S*\$\{[^}]+\}/g, "");
    return redact(literal) === literal ? inPlace : refer(label, text.replaceAll("${", ""));
  };
  const scrub = (value: Json, key: string, parent: string): Json => {
    if (typeof value === "string") return scrubText(value, key, parent === "env");
    if (typeof value === "number" && isSecret(key)) return scrubText(String(value), key, parent === "env");
    if (Array.isArray(value)) {
      const flagBefore = (at: number): string => /^--?[\w-]+$/.exec(String(value[at - 1]))?.[0] ?? "secret_argument";
      return value.map((item, at) => (/^--?[\w-]+$/.test(String(item)) ? item : scrub(item, flagBefore(at), key)));
    }
    if (!isJsonMap(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([name, item]) => [name, scrub(item, name, key)]));
  };
  return scrub(settings, "", "");
}
