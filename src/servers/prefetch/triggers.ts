import type { GraphNode } from "../../language/graph.ts";
import type { DirectiveLookup } from "../../language/tree.ts";
import { Failure } from "../../system/failure.ts";
import { isYamlMap, textOf, type YamlValue } from "../../text/yaml.ts";

const KEYS = ["directive", "kind", "args", "args_pattern", "args_contains", "resource_kind", "resource"] as const;
const HINT = `Write a directive such as '@read "a.md"', or a map with any of ${KEYS.join(", ")}.`;

export type Trigger = Partial<Record<(typeof KEYS)[number], string>>;

/** A glob match that ignores case. Arguments are not paths, so `*` also crosses a slash, and braces are plain text. */
function fits(text: string, pattern: string | undefined): boolean {
  if (pattern === undefined || pattern === text) return true;
  const flat = (written: string): string => written.toLowerCase().replaceAll("/", "∕");
  return new Bun.Glob(flat(pattern).replace(/[\\{}]|^!/g, "\\$&")).match(flat(text));
}

function unquoted(args: string): string {
  return args.replace(/["'“”‘’]/g, "");
}

/** The arguments as written, without their quotes, or only the first of them. */
function argumentsFit({ args }: GraphNode, pattern: string | undefined): boolean {
  if (pattern === undefined) return true;
  const first = /^(?:"[^"]*"|'[^']*'|\S+)/.exec(args)?.[0] ?? "";
  return [args, first].some((text) => fits(unquoted(text), unquoted(pattern)));
}

function writtenTrigger(value: YamlValue | undefined): Trigger {
  if (typeof value === "string") {
    const [, directive, args] = /^\s*(\S+)(?:\s+(\S[\s\S]*))?/.exec(value) ?? [];
    return { directive, args: args?.trim() };
  }
  const fields = Object.entries(isYamlMap(value) ? value : {});
  const unknown = fields.find(([key]) => !KEYS.some((known) => known === key));
  if (unknown) throw new Failure(`its trigger has the unknown key \`${unknown[0]}\``, { hint: HINT });
  return Object.fromEntries(fields.map(([key, text]) => [key, textOf(text)]));
}

export function readTrigger(value: YamlValue | undefined, lookup: DirectiveLookup): Trigger {
  const trigger = writtenTrigger(value);
  if (!Object.values(trigger).some(Boolean)) throw new Failure("it has no trigger", { hint: HINT });
  const name = trigger.directive?.toLowerCase().replace(/^@/, "");
  return { ...trigger, directive: name && `@${lookup(name)?.name ?? name}` };
}

export function triggers(trigger: Trigger, node: GraphNode): boolean {
  const { resource, resource_kind: resourceKind } = trigger;
  return (
    fits(node.directive, trigger.directive) &&
    fits(node.kind, trigger.kind) &&
    argumentsFit(node, trigger.args) &&
    argumentsFit(node, trigger.args_pattern) &&
    node.args.includes(trigger.args_contains ?? "") &&
    ((resource ?? resourceKind) === undefined ||
      node.resources.some(({ kind, value }) => fits(kind, resourceKind) && fits(value, resource)))
  );
}
