import type { McpRules } from "../../../services/assistants/adapter.ts";
import { listOf } from "../../../services/assistants/parse-documents.ts";
import { Failure } from "../../../system/failure.ts";
import { isJsonMap, type Json, type JsonMap, withScalars } from "../../../text/key-path.ts";

function withCanonicalVariables(entry: JsonMap, spelling: string | undefined): JsonMap {
  if (!spelling) return entry;
  const pattern = new RegExp(spelling.split("NAME").map(RegExp.escape).join("(\\w+)"), "g");
  const respell = (text: string): string => text.replace(pattern, (_, name) => `\${${name}}`);
  return withScalars(entry, (scalar) => (typeof scalar === "string" ? respell(scalar) : scalar)) as JsonMap;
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
  if ((typeof command !== "string" || command === "") && typeof url !== "string") {
    throw new Failure(`the server ${name} has no command or URL`, { place: { file }, hint: "Correct or remove it." });
  }
  const isSse = type === "sse" || (!streamed && type !== "http" && /\/sse\/?(?:\?|$)/.test(String(url)));
  const parts = command ? { command, args } : { type: isSse ? "sse" : "http", url };
  const isFilled = ([, value]: [string, unknown]): boolean =>
    typeof value !== "object" || !!Object.keys(value ?? {})[0];
  return { ...Object.fromEntries(Object.entries({ ...parts, env, headers }).filter(isFilled)), ...entry } as JsonMap;
}
