import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { pathInside } from "../../core/gates.ts";
import { readText } from "../../core/text-files.ts";
import type { TrustRequest } from "../../core/trust.ts";
import { catchFailure, type Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { readConfig } from "../../text/config-edit.ts";
import { isJsonMap, type Json, type JsonMap } from "../../text/key-path.ts";
import { nearMiss } from "../../text/near-miss.ts";
import { invalid } from "./parse-documents.ts";

// Permissions, hooks and files to ignore. The first two are spelled as in Claude Code, and the last as in git.

/** From the loosest to the strictest. */
export const DECISIONS = ["allow", "ask", "deny"] as const;
export type Decision = (typeof DECISIONS)[number];

/** From the folder of sources. Import writes to the first of each that exists, else to the first. */
export const SETTINGS_FILES = {
  permissions: ["permissions.json", "permissions.yaml"],
  hooks: ["hooks.json", "hooks.yaml"],
  ignored: ["ignore"],
} as const;
const MAX_BYTES = 64 * 1024;
const RULE = /^([A-Z]\w*|mcp__[\w*-]+)(?:\((.+)\))?$/;
/** Others are passed on as they are, unless they look like a slip for one of these. */
const COMMON_TOOLS = ["Bash", "Read", "Edit", "Write", "WebFetch", "WebSearch"];
const COMMON_EVENTS = ["PreToolUse", "PostToolUse", "UserPromptSubmit", "SessionStart", "SessionEnd", "Stop"];

export interface Permission {
  file: string;
  decision: Decision;
  written: string;
  tool: string;
  /** Undefined for every use of the tool. `git diff:*` has become `git diff *`. */
  pattern?: string;
}

export interface HookGroup {
  file: string;
  event: string;
  /** A `matcher`, and `hooks`, which lists the handlers. */
  group: JsonMap & { hooks: JsonMap[] };
}

export interface IgnoredFiles {
  file: string;
  pattern: string;
}

export interface Settings {
  permissions: Permission[];
  hooks: HookGroup[];
  ignored: IgnoredFiles[];
}

export const NO_SETTINGS: Settings = { permissions: [], hooks: [], ignored: [] };

export function parsePermission(written: Json, decision: Decision, file: string): Permission | undefined {
  const [, tool, given] = RULE.exec(typeof written === "string" ? written.trim() : "") ?? [];
  if (tool === undefined || isSlipFor(tool, COMMON_TOOLS)) return undefined;
  const pattern = tool === "Bash" ? given?.replace(/:\*$/, " *") : given;
  return { file, decision, written: String(written).trim(), tool, pattern: pattern === "*" ? undefined : pattern };
}

function isSlipFor(name: string, known: readonly string[]): boolean {
  return !known.includes(name) && nearMiss(name, known) !== undefined;
}

/** Either file may be a copy of Claude Code's, with its outer key. */
function listsIn(text: string, file: string, outerKey: string): [string, Json[]][] {
  const { $schema: _, ...data } = readConfig(text, file);
  const inner = data[outerKey];
  return Object.entries(isJsonMap(inner) && Object.keys(data).length === 1 ? inner : data).map(([key, value]) => {
    if (Array.isArray(value) || value === null) return [key, value ?? []];
    throw invalid(text, file, key, `\`${key}\` must be a list`, "Put its entries in [ ], or remove it.");
  });
}

function parsePermissions(text: string, file: string): Permission[] {
  return listsIn(text, file, "permissions").flatMap(([key, rules]) => {
    const decision = DECISIONS.find((each) => each === key);
    if (!decision) throw invalid(text, file, key, `\`${key}\` is no decision`, "Use allow, ask or deny.");
    return rules.map((rule) => {
      const permission = parsePermission(rule, decision, file);
      if (permission) return permission;
      const hint = `Write TOOL or TOOL(PATTERN), with a tool such as ${COMMON_TOOLS.join(", ")} or mcp__SERVER__TOOL.`;
      throw invalid(text, file, key, `${JSON.stringify(rule)} is no rule`, hint);
    });
  });
}

export function isHookGroup(group: Json): group is HookGroup["group"] {
  const isHandler = (handler: Json): boolean =>
    isJsonMap(handler) && (typeof handler.command === "string" || (handler.type ?? "command") !== "command");
  return (
    isJsonMap(group) &&
    typeof (group.matcher ?? "") === "string" &&
    Array.isArray(group.hooks) &&
    group.hooks.every(isHandler)
  );
}

export function parseHooks(text: string, file: string): HookGroup[] {
  return listsIn(text, file, "hooks").flatMap(([event, groups]) => {
    if (!/^[A-Z]\w+$/.test(event) || isSlipFor(event, COMMON_EVENTS))
      throw invalid(text, file, event, `\`${event}\` is no event`, `Use one such as ${COMMON_EVENTS.join(", ")}.`);
    return groups.map((group) => {
      if (isHookGroup(group))
        return { file, event, group: { ...group, hooks: group.hooks.map((each) => ({ type: "command", ...each })) } };
      const hint = 'Write {"matcher": "Edit", "hooks": [{"command": "…"}]}.';
      throw invalid(text, file, event, `an entry of \`${event}\` is no group of hooks`, hint);
    });
  });
}

export function parseIgnored(text: string, file: string): IgnoredFiles[] {
  return text
    .split("\n")
    .map((line) => ({ file, pattern: line.trim() }))
    .filter(({ pattern }) => pattern !== "" && !pattern.startsWith("#"));
}

/** `folder` is empty or ends in a slash. A file that cannot be read gives nothing, and is added to `problems`. */
export function readSettings(folder: string, problems: Failure[], ctx: Context): Settings {
  const read = <T>(names: readonly string[], parse: (text: string, file: string) => T[]): T[] =>
    names
      .map((name) => folder + name)
      .filter((file) => exists(join(ctx.workspace, file)))
      .flatMap(
        (file) =>
          catchFailure(
            () => parse(readText(pathInside(file, ctx), MAX_BYTES), file),
            (error) => void problems.push(error),
          ) ?? [],
      );
  return {
    permissions: read(SETTINGS_FILES.permissions, parsePermissions),
    hooks: read(SETTINGS_FILES.hooks, parseHooks),
    ignored: read(SETTINGS_FILES.ignored, parseIgnored),
  };
}

/** What would let a program run unasked, as `perseus trust` shows it. */
export function grantsIn({ permissions, hooks }: Settings): TrustRequest {
  const allowed = permissions.filter(({ decision }) => decision === "allow").map(({ written }) => written);
  const run = hooks.map(({ event, group }) => `${event} ${JSON.stringify(group)}`);
  return { ...(allowed[0] && { "agents sync: allow": allowed }), ...(run[0] && { "agents sync: hooks": run }) };
}

export function requestedGrants(ctx: Context): TrustRequest {
  return grantsIn(readSettings(".perseus/", [], ctx));
}
