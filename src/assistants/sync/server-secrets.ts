import type { Server } from "../../services/assistants/sources.ts";
import { isJsonMap, type Json, type JsonMap } from "../../text/key-path.ts";
import { isSecretName } from "../../text/redaction.ts";

const REFERENCE = /\$\{[^}]+\}|\{env:\w+\}/;
const SECRET_HEADER = /^(?:(?:proxy-)?authorization|cookie)$|[_-](?:key|auth|pat)$/i;
const URL_PASSWORD = /(:\/\/[^\s/:@]*:)([^\s/@]+)(?=@)/g;
const ASSIGNMENT = /((?:^-*|[?&])([\w.-]+)=)([^&#\s]+)/g;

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

/** Adds the form for files that git would commit, if the server holds a literal secret. */
export function withShareableForm(server: Server, redact: (text: string) => string): Server {
  const { name, file: _, shareable: __, ...parts } = server;
  const variables = new Set<string>();
  const scrubbed = withoutSecrets(name, parts as JsonMap, redact, (variable) => variables.add(variable));
  if (variables.size === 0) return server;
  return { ...server, shareable: { server: { ...server, ...(scrubbed as JsonMap) }, variables: [...variables] } };
}
