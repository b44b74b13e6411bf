import type { McpRules } from "../../services/assistants/adapter.ts";
import type { Server } from "../../services/assistants/sources.ts";
import { filled } from "../../services/assistants/store.ts";
import type { Json, JsonMap } from "../../text/key-path.ts";
import { serverLists } from "./adapters.ts";
import type { Job } from "./job.ts";
import { KEPT_LOCAL, type ReportLoss } from "./losses.ts";

export type ServerEntries = Record<string, JsonMap>;

const REFERENCE = /\$\{(?:env:)?([A-Za-z_]\w*)(:-[^}]*)?\}|\{env:([A-Za-z_]\w*)\}/g;
const COMMON_ENTRY = { command: "{program}", args: "{args}" };
// biome-ignore lint/suspicious/noTemplateCurlyInString: the reference is meant as text
const PLAIN = "${NAME}";
/** Placeholders of the editor, which look like variables and are none. */
const EDITOR_NAMES = ["workspaceFolder", "userHome"];
/** Keys that hold back some of a server's tools. */
const RESTRAINTS = ["includeTools", "excludeTools", "enabled_tools", "disabled_tools", "tools"];
const LOCAL_ONLY = ["cwd", "envFile"];

/** One server as the target spells it, or undefined when it could not work there. The environment is never read. */
function serverValue(server: Server, rules: McpRules, lose: ReportLoss): JsonMap | undefined {
  const { variable, byName, remote = { url: "{url}" }, entry = COMMON_ENTRY, otherKeys = {} } = rules;
  const unspelled = new Set<string>();
  const spell = (text: string): string =>
    text.replace(REFERENCE, (reference: string, braced?: string, fallback?: string, bare?: string) => {
      const name = braced ?? bare ?? "";
      if (EDITOR_NAMES.includes(name)) return reference;
      if (!variable) unspelled.add(name);
      if (fallback && variable === PLAIN) return `\${${name}${fallback}}`;
      if (fallback) lose("env", `${server.name}: the default of ${name} is left out`);
      return (variable ?? PLAIN).replace("NAME", name);
    });
  const soleVariable = (text: string): string | undefined => /^\$?\{(?:env:)?(\w+)\}$/.exec(text)?.[1];

  const { type, enabled, disabled, ...others } = server.others;
  const [program, args] = [spell(server.command ?? ""), server.args.map(spell)];
  const value = server.url
    ? filled(remote, { "{url}": spell(server.url), "{type}": type === "sse" ? type : "http" })
    : filled(entry, { "{program}": program, "{args}": args, "{argv}": [program, ...args] });
  const add = (key: string, name: string, text: string): void => {
    value[key] = { ...(value[key] as JsonMap), [name]: text };
  };
  for (const [name, text] of Object.entries(server.env)) {
    if (byName && soleVariable(text) === name) value[byName.env] = [...((value[byName.env] as Json[]) ?? []), name];
    else add(rules.envKey ?? "env", name, spell(text));
  }
  for (const [name, text] of Object.entries(server.headers)) {
    const whole = soleVariable(text);
    const token = /^authorization$/i.test(name) ? soleVariable(text.replace(/^Bearer /, "")) : undefined;
    if (byName && whole) add(byName.headers, name, whole);
    else if (byName && token) value[byName.bearer] = token;
    else add(rules.headersKey ?? "headers", name, spell(text));
  }
  if (disabled === true || enabled === false) return undefined;
  // Only the editors, which mark a variable with `env:`, fill in their placeholders.
  const isUnfilled = (given: Json): boolean =>
    !variable?.startsWith("${env:") && EDITOR_NAMES.some((name) => String(given).includes(`\${${name}}`));
  for (const [key, given] of Object.entries(others)) {
    // Copilot CLI's way to hold back nothing.
    if (key === "tools" && String(given) === "*") continue;
    const own = Object.hasOwn(otherKeys, key) ? otherKeys[key] : undefined;
    if (own && given !== null && !(server.url && LOCAL_ONLY.includes(key)) && !isUnfilled(given))
      value[own] = typeof given === "string" ? spell(given) : given;
    else lose(key, `${server.name}: \`${key}\` is left out`, RESTRAINTS.includes(key));
  }
  if (unspelled.size === 0) return value;
  lose("servers", `${server.name} is left out, since it cannot refer to ${[...unspelled].join(", ")} there`);
  return undefined;
}

function entriesFor(rules: McpRules, { sources, isLocal, lossIn }: Job, where: string): ServerEntries {
  const entries: ServerEntries = {};
  for (const given of sources.servers) {
    const lose = lossIn(given);
    const shareable = rules.files?.some((file) => !isLocal(file)) ? given.shareable : undefined;
    if (shareable) {
      const remedy = `Set ${shareable.variables.join(", ")} before you start an assistant`;
      lose(KEPT_LOCAL, `the secrets of ${given.name} stay out of files that git would commit. ${remedy}`);
    }
    const loseThere: ReportLoss = (field, message, widens) => lose(field, message + where, widens);
    const value = serverValue(shareable?.server ?? given, rules, loseThere);
    if (value) entries[given.name] = value;
  }
  return entries;
}

export function translateServers(job: Job): ServerEntries[] {
  const { adapter, sources, lossIn } = job;
  const lists = serverLists(adapter);
  for (const server of lists.length > 0 || adapter.file ? [] : sources.servers)
    lossIn(server)("servers", `it has no MCP file ${adapter.isPersonal ? "of a person's own" : "in a project"}`);
  return lists.map((rules) => entriesFor(rules, job, lists.length > 1 ? ` (${rules.files?.[0]})` : ""));
}
