import type { HookGroup } from "../../../services/assistants/settings-sources.ts";
import type { Hooks } from "../../../services/assistants/store.ts";
import type { JsonMap } from "../../../text/key-path.ts";
import type { Adapter } from "../adapters.ts";
import type { SettingsEntry } from "./entries.ts";
import type { SettingsJob } from "./translate-permissions.ts";

export const TOOL_EVENTS = ["PreToolUse", "PostToolUse", "PermissionRequest"];
/** A hook on these can refuse something, so the assistant may do more without it. */
const GUARDING_EVENTS = ["PreToolUse", "PermissionRequest", "UserPromptSubmit"];
/** Claude Code's rarer editing tools, whose work other assistants do with their usual ones. */
const RARE_TOOLS = ["MultiEdit", "NotebookEdit"];
const PROJECT_VARIABLE = "CLAUDE_PROJECT_DIR";
const SET_PROJECT = `export ${PROJECT_VARIABLE}="$(git rev-parse --show-toplevel 2>/dev/null || pwd)"; `;

type Lose = (message: string) => void;

/** Undefined when the assistant has none of its tools. Each that it lacks is reported. */
function toolMatcher(matcher: string, { teamHooks, mcpTool }: Adapter, lose: Lose): string | undefined {
  const { tools } = teamHooks ?? {};
  if (!tools || ["", "*", ".*"].includes(matcher)) return matcher;
  const names = matcher.replace(/^\^?\(([^()]*)\)\$?$|^\^(.*)\$$/, "$1$2").split(/\s*[|,]\s*/);
  const own = names.flatMap((name) => {
    const [, server, tool = ".*"] = /^mcp__(.+?)(?:__(.+))?$/.exec(name) ?? [];
    if (server) return mcpTool?.replace("{server}", () => server).replace("{tool}", () => tool) ?? name;
    if (Object.hasOwn(tools, name)) return tools[name] ?? [];
    if (!RARE_TOOLS.includes(name) || names.length === 1) lose(`does not run for ${name}`);
    return [];
  });
  return own.length > 0 ? [...new Set(own)].join("|") : undefined;
}

function handlerFor(given: JsonMap, adapter: Adapter, hooks: Hooks, lose: Lose): JsonMap[] {
  const { type, command, timeout, statusMessage: _, ...others } = given;
  const [other] = type === "command" ? Object.keys(others) : [`type: ${type}`];
  if (other !== undefined) {
    lose(`with \`${other}\` is left out`);
    return [];
  }
  const needsVariable = String(command).includes(PROJECT_VARIABLE) && !adapter.teamHooks?.setsProjectVariable;
  const handler: JsonMap = hooks.shape === "groups" ? { type: "command" } : { ...hooks.handler };
  handler.command = (needsVariable ? SET_PROJECT : "") + command;
  if (Number(timeout) > 0) handler.timeout = Number(timeout) * (hooks.timeoutUnit === "milliseconds" ? 1000 : 1);
  return [handler];
}

export function translateHook(hook: HookGroup, { adapter, adapters, lossIn }: SettingsJob): SettingsEntry[] {
  const { event, group } = hook;
  const { hooks, teamHooks: { events, tools, runsThoseOf } = {} } = adapter;
  const lose: Lose = (what) => lossIn(hook)("hooks", `a ${event} hook ${what}`, GUARDING_EVENTS.includes(event));
  const ownEvent = events ? events[event] : event;
  if (!adapter.teamHooks || !hooks?.project[0] || !ownEvent) {
    lose("is left out");
    return [];
  }
  const provider = adapters.find(({ name }) => name === runsThoseOf);
  if (provider) {
    lose(`comes from ${provider.displayName}'s settings, which VS Code reads only with chat.useClaudeHooks`);
    return [];
  }
  const frame = Object.entries(hooks.required ?? {}).map(([key, value]) => ({ key: [key], value }));
  const place = { files: hooks.project, key: [...hooks.key, ownEvent], grants: "hook" as const, frame };
  if (!events) return [{ ...place, value: group }];
  const written = String(group.matcher ?? "");
  const matcher = TOOL_EVENTS.includes(event) ? toolMatcher(written, adapter, lose) : written;
  const handlers = matcher === undefined ? [] : group.hooks.flatMap((each) => handlerFor(each, adapter, hooks, lose));
  if (handlers.length === 0) return [];
  if (tools && TOOL_EVENTS.includes(event))
    lossIn(hook)("hook input", "a hook on a tool gets that assistant's own names for the tool and its input");
  const when: JsonMap = matcher ? { matcher } : {};
  const values =
    hooks.shape === "groups" ? [{ ...when, hooks: handlers }] : handlers.map((each) => ({ ...when, ...each }));
  return values.map((value) => ({ ...place, value }));
}
