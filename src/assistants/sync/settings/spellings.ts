import type { PermissionSpelling } from "../../../services/assistants/adapter.ts";
import { isGuardable } from "../../../services/assistants/permission-matching.ts";
import { projectGlob } from "../../../services/assistants/permission-paths.ts";
import type { Permission } from "../../../services/assistants/settings-sources.ts";
import { requireAssistant } from "../../../services/assistants/store.ts";
import { guardCommands, HOOK_SECONDS } from "../../install/entries.ts";
import type { SettingsEntry } from "./entries.ts";

// One permission in each assistant's own terms. An `allow` is written only where it grants no more than its source.
// An `ask` or a `deny` may hold back more than its source, and never less.

export interface Spelled {
  /** Empty when the rule cannot be expressed. */
  entries: Omit<SettingsEntry, "files">[];
  isStricter?: boolean;
}

const NOTHING: Spelled = { entries: [] };
const PATH_TOOLS = ["Read", "Edit", "Write"];

/** The words of `git push *`, or of a command without a wildcard, which is then `isExact`. */
function leadingWords({ tool, pattern = "" }: Permission): { words: string[]; isExact: boolean } | undefined {
  const [, start, rest] = /^([^*?"'`$\\;&|<>()]+?)( \*)?$/.exec(pattern) ?? [];
  return tool === "Bash" && start?.trim() ? { words: start.trim().split(/\s+/), isExact: !rest } : undefined;
}

/** `tool` is `*` for all of the server's. */
function mcpToolOf(name: string): { server: string; tool: string } | undefined {
  const [, server, tool = "*"] = /^mcp__([\w-]+?)(?:__([\w-]+|\*))?$/.exec(name) ?? [];
  return server ? { server, tool } : undefined;
}

function listed({ decision }: Permission, ...values: string[]): Spelled {
  return { entries: values.map((value) => ({ key: ["permissions", decision], value })) };
}

const QWEN_TOOLS = [...PATH_TOOLS, "Bash", "Grep", "Glob", "NotebookEdit", "WebFetch", "Agent", "Skill"];

function qwen(rule: Permission): Spelled {
  const { tool, pattern, decision } = rule;
  if (!QWEN_TOOLS.includes(tool) && !mcpToolOf(tool)) return NOTHING;
  if (pattern === undefined) return listed(rule, tool.replace(/__\*$/, ""));
  const glob = PATH_TOOLS.includes(tool) ? projectGlob(rule) : undefined;
  // It takes a command for a prefix, and a domain for its subdomains too.
  const isStricter = tool === "WebFetch" || (tool === "Bash" && !pattern.includes("*"));
  if (isStricter && decision === "allow") return NOTHING;
  const own = glob === undefined ? pattern.replace(/^domain:(?:\*\.)?/, "") : `/${glob}`;
  return { ...listed(rule, `${tool}(${own})`), isStricter };
}

export const OPENCODE_TOOLS: Record<string, string> = {
  Bash: "bash",
  Read: "read",
  Edit: "edit",
  Write: "edit",
  Grep: "grep",
  Glob: "glob",
  WebFetch: "webfetch",
  WebSearch: "websearch",
  Agent: "task",
  Skill: "skill",
};
/** The tools whose decision can depend on a pattern. */
const OPENCODE_PATTERNED = ["bash", "read", "edit", "task", "skill"];

/** Its `*` also matches a slash, and its `?` any character. */
function openCodePatterns(rule: Permission): string[] {
  const { tool, pattern = "*", decision } = rule;
  if (!PATH_TOOLS.includes(tool) || rule.pattern === undefined)
    return decision === "allow" && pattern.includes("?") ? [] : [pattern];
  const glob = projectGlob(rule);
  if (glob === undefined || /[[{\\]/.test(glob)) return [];
  if (decision === "allow") return /[*?]/.test(glob.replace(/(?:^|\/)\*\*$/, "")) ? [] : [glob.replace("**", "*")];
  const starts = glob.startsWith("**/") ? [glob.slice(3), `*/${glob.slice(3)}`] : [glob];
  const paths = starts.map((path) => path.replace(/\*\*\/?/g, "*").replace(/\*+/g, "*"));
  return paths.flatMap((path) => (path.endsWith("*") ? path : [path, `${path}/*`]));
}

function openCode(rule: Permission): Spelled {
  const { tool, pattern, decision: value } = rule;
  const served = mcpToolOf(tool);
  const own = served ? `${served.server}_${served.tool}` : OPENCODE_TOOLS[tool];
  const isStricter = tool === "Write";
  if (own === undefined || (isStricter && value === "allow")) return NOTHING;
  if (!OPENCODE_PATTERNED.includes(own))
    return pattern === undefined ? { entries: [{ key: ["permission"], name: own, value }] } : NOTHING;
  return { entries: openCodePatterns(rule).map((name) => ({ key: ["permission", own], name, value })), isStricter };
}

const CODEX_DECISIONS = { allow: "allow", ask: "prompt", deny: "forbidden" };

function codex(rule: Permission): Spelled {
  const start = leadingWords(rule);
  if (!start || (start.isExact && rule.decision === "allow")) return NOTHING;
  const words = start.words.map((word) => JSON.stringify(word)).join(", ");
  const value = `prefix_rule(pattern = [${words}], decision = "${CODEX_DECISIONS[rule.decision]}")`;
  return { entries: [{ key: [], value }], isStricter: start.isExact };
}

const GEMINI_TOOLS: Record<string, string[]> = {
  Bash: ["run_shell_command"],
  Read: ["read_file"],
  Edit: ["replace", "write_file"],
  Write: ["write_file"],
  Grep: ["grep_search"],
  Glob: ["glob"],
  WebFetch: ["web_fetch"],
  WebSearch: ["google_web_search"],
};
/** The highest priority wins, so a person's own policies outrank what is granted here. */
const GEMINI_DECISIONS = {
  allow: { decision: "allow", priority: 0 },
  ask: { decision: "ask_user", priority: 998 },
  deny: { decision: "deny", priority: 999 },
};

/** It matches the arguments as JSON text, with RE2. */
function geminiCondition(rule: Permission): Record<string, string> | undefined {
  const { tool, pattern, decision } = rule;
  if (pattern === undefined) return {};
  const start = leadingWords(rule);
  if (start && !start.isExact) return { commandPrefix: start.words.join(" ") };
  if (decision === "allow") return undefined;
  const escaped = (text: string): string =>
    JSON.stringify(text)
      .slice(1, -1)
      .replace(/[.+?^${}()|[\]\\]/g, "\\$&");
  if (tool === "Bash") return { commandRegex: `${escaped(pattern).replace(/\*+/g, ".*")}"` };
  const glob = PATH_TOOLS.includes(tool) ? projectGlob(rule) : undefined;
  if (glob === undefined || /[[{?\\]/.test(glob)) return undefined;
  const path = escaped(glob.replace(/^\*\*\//, "")).replace(/\*\*\/?|\*/g, (stars) =>
    stars === "*" ? '[^"/]*' : '[^"]*',
  );
  // It refuses a pattern in which a group with a repeat is itself optional.
  return { argsPattern: `"file_path":("|"[^"]*/)${path}["/]` };
}

function gemini(rule: Permission): Spelled {
  const served = mcpToolOf(rule.tool);
  const toolName = served?.tool ?? GEMINI_TOOLS[rule.tool];
  const condition = geminiCondition(rule);
  if (!toolName || !condition) return NOTHING;
  const tools = served ? { mcpName: served.server, toolName } : { toolName: toolName[1] ? toolName : toolName[0] };
  const fields = Object.entries({ ...tools, ...condition, ...GEMINI_DECISIONS[rule.decision] });
  const value = ["[[rule]]", ...fields.map(([key, each]) => `${key} = ${JSON.stringify(each)}`)].join("\n");
  return { entries: [{ key: [], value }] };
}

const CURSOR_FRAME = ["allow", "deny"].map((decision) => ({ key: ["permissions", decision], value: [] }));

function cursorTokens(rule: Permission): string[] {
  const { tool, pattern, decision } = rule;
  const [served, start] = [mcpToolOf(tool), leadingWords(rule)];
  if (served) return [`Mcp(${served.server}:${served.tool})`];
  if (tool === "WebFetch") return [`WebFetch(${pattern?.replace(/^domain:/, "") ?? "*"})`];
  if (PATH_TOOLS.includes(tool)) {
    const glob = tool === "Write" && decision === "allow" ? undefined : projectGlob(rule);
    return glob === undefined ? [] : [`${tool === "Read" ? tool : "Write"}(${glob})`];
  }
  if (tool === "Bash" && pattern === undefined) return ["Shell(*)"];
  if (!start) return [];
  const [program, ...rest] = start.words;
  if (rest.length === 0) return start.isExact && decision === "allow" ? [] : [`Shell(${program})`];
  return (start.isExact ? [""] : ["", " *"]).map((end) => `Shell(${program}:${rest.join(" ")}${end})`);
}

function cursor(rule: Permission): Spelled {
  const { entries } = rule.decision === "ask" ? NOTHING : listed(rule, ...cursorTokens(rule));
  return { entries: entries.map((entry) => ({ ...entry, frame: CURSOR_FRAME })) };
}

/** Copilot CLI takes permissions only as flags, so one hook applies every rule from its source. */
function copilot(rule: Permission): Spelled {
  const { hooks } = requireAssistant("copilot");
  if (!hooks || !isGuardable(rule)) return NOTHING;
  const [bash, powershell] = guardCommands("copilot", hooks);
  const value = { type: "command", bash, powershell, timeout: HOOK_SECONDS };
  return { entries: [{ key: [...hooks.key, "PreToolUse"], value }], isStricter: rule.tool === "Write" };
}

export const SPELLINGS: Record<PermissionSpelling, (rule: Permission) => Spelled> = {
  claude: (rule) => listed(rule, rule.written),
  qwen,
  opencode: openCode,
  codex,
  gemini,
  cursor,
  copilot,
};
