import {
  type Assistant,
  HOOK_EVENTS,
  type HookEvent,
  type Hooks,
  serverEntry,
} from "../../services/assistants/store.ts";
import { readConfig, removeConfigKey, setConfigKey } from "../../text/config-edit.ts";
import { type Json, type JsonMap, type KeyPath, valueAt } from "../../text/key-path.ts";

// What Perseus puts into a settings file, as pure functions of its text.

const PROGRAM = "perseus";
const SERVER_NAME = "perseus";
export const HOOK_SECONDS = 30;
const OUR_HOOK = /(?:^|[\s/\\"'])perseus(?:\.exe)?["']? hook (?:session-start|prompt|pre-compact|stop) --host /;
/** The Python Perseus wrote its own path and this, under the start and prompt events. */
const PYTHON_HOOK = /^[^;&|]*perseus(?:\.py|\.exe)?["']? render ["']?\.perseus[/\\]context\.md["']?$/;

/** It must succeed without Perseus, and with the Python one, whose exit code 2 would block the prompt. */
export function hookCommand(
  event: HookEvent | "pre-tool",
  host: string,
  { shell, powerShell }: Hooks,
  platform: string,
): string {
  const call = `${PROGRAM} hook ${event} --host ${host}`;
  if (!shell) return call;
  if (platform !== "win32") return `command -v ${PROGRAM} >/dev/null && ${call} || exit 0`;
  return `${call} ${powerShell ? ";" : "||"} exit 0`;
}

export function listAt(data: Json, path: KeyPath): Json[] {
  const value = valueAt(data, path);
  return Array.isArray(value) ? value : [];
}

/** The path of each matching handler, or of its group when it is alone there. */
function findHandlers(data: JsonMap, hooks: Hooks, event: HookEvent, pattern: RegExp): KeyPath[] {
  const name = hooks.events[event];
  if (name === undefined) return [];
  const matches = (handler: Json): boolean => pattern.test(String(valueAt(handler, ["command"])));
  return listAt(data, [...hooks.key, name]).flatMap((item, index) => {
    const path = [...hooks.key, name, index];
    const handlers = hooks.shape === "groups" ? listAt(item, ["hooks"]) : [item];
    if (handlers.length > 0 && handlers.every(matches)) return [path];
    return handlers.flatMap((handler, inner) => (matches(handler) ? [[...path, "hooks", inner]] : []));
  });
}

export function withoutHooks(text: string, hooks: Hooks, file: string, pattern: RegExp = OUR_HOOK): string {
  const data = readConfig(text, file);
  const paths = HOOK_EVENTS.flatMap((event) => findHandlers(data, hooks, event, pattern));
  return paths.reduceRight((edited, path) => removeConfigKey(edited, path, file), text);
}

export function wiredEvents(data: JsonMap, hooks: Hooks): HookEvent[] {
  return HOOK_EVENTS.filter((event) => findHandlers(data, hooks, event, OUR_HOOK).length > 0);
}

export function hasPythonHooks(data: JsonMap, hooks: Hooks): boolean {
  return HOOK_EVENTS.some((event) => findHandlers(data, hooks, event, PYTHON_HOOK).length > 0);
}

/** A hook of ours that is there already stays as it is, since a person may have tuned it. */
export function withHooks(text: string, host: string, hooks: Hooks, file: string): string {
  let edited = text;
  const data = readConfig(text, file);
  const wired = wiredEvents(data, hooks);
  for (const [key, value] of Object.entries(hooks.required ?? {})) {
    if (data[key] === undefined) edited = setConfigKey(edited, [key], value, file);
  }
  for (const event of HOOK_EVENTS) {
    const name = hooks.events[event];
    if (name === undefined || wired.includes(event)) continue;
    const timeout = hooks.timeoutUnit === "seconds" ? HOOK_SECONDS : HOOK_SECONDS * 1000;
    const handler = { command: hookCommand(event, host, hooks, process.platform), timeout };
    const item: JsonMap =
      hooks.shape === "groups" ? { hooks: [{ type: "command", ...handler }] } : { ...hooks.handler, ...handler };
    const path = [...hooks.key, name];
    edited = setConfigKey(edited, [...path, listAt(data, path).length], item, file);
  }
  return withoutHooks(edited, hooks, file, PYTHON_HOOK);
}

function ourServer(assistant: Assistant): JsonMap {
  return serverEntry(assistant, PROGRAM, ["mcp", "serve"]);
}

/** `custom` is a server of our name that a person wrote or changed, which is theirs to keep. */
export function serverIn(data: JsonMap, assistant: Assistant): "none" | "ours" | "custom" {
  const entry = valueAt(data, [...assistant.mcp.key, SERVER_NAME]);
  return entry === undefined ? "none" : Bun.deepEquals(entry, ourServer(assistant)) ? "ours" : "custom";
}

export function withServer(text: string, assistant: Assistant, file: string): string {
  if (serverIn(readConfig(text, file), assistant) !== "none") return text;
  return setConfigKey(text, [...assistant.mcp.key, SERVER_NAME], ourServer(assistant), file);
}

export function withoutServer(text: string, assistant: Assistant, file: string): string {
  if (serverIn(readConfig(text, file), assistant) !== "ours") return text;
  return removeConfigKey(text, [...assistant.mcp.key, SERVER_NAME], file);
}
