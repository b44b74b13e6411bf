import type { PermissionSpelling } from "../../../services/assistants/adapter.ts";
import { DECISIONS, type Decision } from "../../../services/assistants/settings-sources.ts";
import { isJsonMap, type Json, type JsonMap } from "../../../text/key-path.ts";
import type { SettingsEntry } from "../settings/entries.ts";
import { OPENCODE_TOOLS } from "../settings/spellings.ts";

// Other spellings of permissions, turned into the sources' own.

export interface FoundRule extends Pick<SettingsEntry, "key" | "name" | "value"> {
  decision: Decision;
  /** Undefined when the sources cannot say it. */
  rule: string | undefined;
}

function entriesOf(value: Json | undefined): [string, Json][] {
  return Object.entries(isJsonMap(value) ? value : {});
}

function listed(data: JsonMap, respell: (rule: string) => string | undefined): FoundRule[] {
  const lists = isJsonMap(data.permissions) ? data.permissions : {};
  return DECISIONS.flatMap((decision) =>
    [lists[decision] ?? []]
      .flat()
      .map((value) => ({ key: ["permissions", decision], value, decision, rule: respell(String(value)) })),
  );
}

function fromCursor(token: string): string | undefined {
  const [, kind, inner = ""] = /^(\w+)\((.+)\)$/.exec(token) ?? [];
  const [first, ...rest] = inner.split(":");
  if (kind === "Shell") return inner === "*" ? "Bash" : `Bash(${first} ${rest.join(":") || "*"})`;
  if (kind === "Read" || kind === "Write") return `${kind === "Read" ? kind : "Edit"}(${inner.replace(/^\//, "//")})`;
  if (kind === "WebFetch") return inner === "*" ? kind : `${kind}(domain:${inner})`;
  return kind === "Mcp" && rest.length === 1 && first !== "*" ? `mcp__${first}__${rest[0]}` : undefined;
}

function covers(pattern: string, other: string): boolean {
  return new Bun.Glob(pattern.replace(/[^\w *]/g, "_").replace(/\*+/g, "*")).match(other.replace(/[^\w *]/g, "_"));
}

/**
 * OpenCode's and rulesync's maps of patterns. In the sources the strictest rule wins, so a rule with a looser exception
 * cannot be imported: it would swallow the exception.
 */
function mappedRules(data: JsonMap): FoundRule[] {
  return entriesOf(data.permission).flatMap(([own, given]) => {
    const tool =
      Object.keys(OPENCODE_TOOLS).find((name) => OPENCODE_TOOLS[name] === own || name.toLowerCase() === own) ??
      (own.startsWith("mcp__") ? own : undefined);
    const patterns = isJsonMap(given) ? entriesOf(given) : [["*", given] as const];
    const rank = (value: Json): number => DECISIONS.indexOf(value as Decision);
    return patterns.map(([name, value]): FoundRule => {
      const decision = DECISIONS[rank(value)];
      const hasException = patterns.some(([other, its]) => rank(its) < rank(value) && covers(name, other));
      const pattern = tool === "WebFetch" ? `domain:${name}` : name;
      const rule = !tool || !decision || hasException ? undefined : name === "*" ? tool : `${tool}(${pattern})`;
      return { key: ["permission", own], name, value, decision: decision ?? "ask", rule };
    });
  });
}

export const PERMISSION_READERS: Partial<Record<PermissionSpelling, (data: JsonMap) => FoundRule[]>> = {
  claude: (data) => listed(data, (rule) => rule),
  cursor: (data) => listed(data, fromCursor),
  opencode: mappedRules,
};
