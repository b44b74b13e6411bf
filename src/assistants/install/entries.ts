import {
  HOOK_EVENTS,
  type HookEvent,
  type Hooks,
  type ServerFile,
  serverEntry,
} from "../../services/assistants/store.ts";
import { readConfig, removeConfigKey, setConfigKey } from "../../text/config-edit.ts";
import { type Json, type JsonMap, type KeyPath, valueAt } from "../../text/key-path.ts";
import { shellWord } from "../../text/shell-word.ts";

// What Perseus puts into a settings file, as pure functions of its text.

export const PROGRAM = "perseus";
/** Where the installer puts it, from the home folder. */
export const INSTALLED_PROGRAM = ".local/bin/perseus";
/** An assistant that a desktop starts often lacks the installer's folder on its PATH. Fish reads this too. */
const WIDER_PATH = 'export PATH="$PATH:$HOME/.local/bin"; ';
const SERVER_NAME = "perseus";
export const HOOK_SECONDS = 30;
/** In a command, or in the JSON that holds it: any hook that `install` or a sync wrote. */
export const ANY_PERSEUS_HOOK = /perseus.* hook [\w-]+ --host /;
/** `pre-tool` belongs to `agents sync`. */
const INSTALLED_HOOK = /(?:^|[\s/\\"'])perseus(?:\.exe)?["']? hook (?!pre-tool )[a-z-]+ --host /;
/** The Python Perseus wrote its own path and this, under the start and prompt events. */
const PYTHON_HOOK = /^[^;&|]*perseus(?:\.py|\.exe)?["']? render ["']?\.perseus[/\\]context\.md["']?$/;

/** It must succeed without Perseus, and with the Python one, whose exit code 2 would block the prompt. */
export function hookCommand(
  event: HookEvent | "pre-tool",
  host: string,
  { shell, powerShell }: Hooks,
  platform: string,
  program: string = PROGRAM,
): string {
  const call = `${PROGRAM} hook ${event} --host ${host}`;
  if (!shell) return call.replace(PROGRAM, () => shellWord(program));
  if (platform !== "win32") return `${WIDER_PATH}command -v ${PROGRAM} >/dev/null && ${call} || exit 0`;
  return `${call} ${powerShell ? ";" : "||"} exit 0`;
}

/** For `sh`, then for Windows. A committed file holds both, so that it is the same on every system. */
export function guardCommands(host: string, hooks: Hooks): [string, string] {
  return [hookCommand("pre-tool", host, hooks, "linux"), hookCommand("pre-tool", host, hooks, "win32")];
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

export function withoutHooks(text: string, hooks: Hooks, file: string, pattern: RegExp = INSTALLED_HOOK): string {
  const data = readConfig(text, file);
  const paths = HOOK_EVENTS.flatMap((event) => findHandlers(data, hooks, event, pattern));
  return paths.reduceRight((edited, path) => removeConfigKey(edited, path, file), text);
}

export function wiredEvents(data: JsonMap, hooks: Hooks): HookEvent[] {
  return HOOK_EVENTS.filter((event) => findHandlers(data, hooks, event, INSTALLED_HOOK).length > 0);
}

export function hasPythonHooks(data: JsonMap, hooks: Hooks): boolean {
  return HOOK_EVENTS.some((event) => findHandlers(data, hooks, event, PYTHON_HOOK).length > 0);
}

/** A hook of ours that is there already stays as it is, since a person may have tuned it, but gains the wider PATH. */
export function withHooks(text: string, host: string, hooks: Hooks, file: string, program: string = PROGRAM): string {
  let edited = text;
  const data = readConfig(text, file);
  const wired = wiredEvents(data, hooks);
  for (const [key, value] of Object.entries(hooks.required ?? {})) {
    if (data[key] === undefined) edited = setConfigKey(edited, [key], value, file);
  }
  for (const event of HOOK_EVENTS) {
    const name = hooks.events[event];
    if (name === undefined) continue;
    const command = hookCommand(event, host, hooks, process.platform, program);
    if (wired.includes(event)) {
      edited = edited.replace(JSON.stringify(command.replace(WIDER_PATH, "")), () => JSON.stringify(command));
      continue;
    }
    const timeout = hooks.timeoutUnit === "seconds" ? HOOK_SECONDS : HOOK_SECONDS * 1000;
    const handler = { command, timeout };
    const item: JsonMap =
      hooks.shape === "groups" ? { hooks: [{ type: "command", ...handler }] } : { ...hooks.handler, ...handler };
    const path = [...hooks.key, name];
    edited = setConfigKey(edited, [...path, listAt(data, path).length], item, file);
  }
  return withoutHooks(edited, hooks, file, PYTHON_HOOK);
}

const SERVE = ["mcp", "serve"];

function serverPath(data: JsonMap, { key, isList }: ServerFile): KeyPath {
  if (!isList) return [...key, SERVER_NAME];
  const servers = listAt(data, key);
  const index = servers.findIndex((server) => valueAt(server, ["name"]) === SERVER_NAME);
  return [...key, index < 0 ? servers.length : index];
}

/** `custom` is a server of our name that a person wrote or changed, which is theirs to keep. */
export function serverIn(data: JsonMap, format: ServerFile): "none" | "ours" | "custom" {
  const entry = valueAt(data, serverPath(data, format));
  if (entry === undefined) return "none";
  const program = String([valueAt(entry, ["command"])].flat()[0]);
  const isOurs = program === PROGRAM || program.endsWith(`/${INSTALLED_PROGRAM}`);
  return isOurs && Bun.deepEquals(entry, serverEntry(format, program, SERVE)) ? "ours" : "custom";
}

export function withServer(text: string, format: ServerFile, file: string, program: string = PROGRAM): string {
  const data = readConfig(text, file);
  if (serverIn(data, format) !== "none") return text;
  return setConfigKey(text, serverPath(data, format), serverEntry(format, program, SERVE), file);
}

export function withoutServer(text: string, format: ServerFile, file: string): string {
  const data = readConfig(text, file);
  return serverIn(data, format) === "ours" ? removeConfigKey(text, serverPath(data, format), file) : text;
}
