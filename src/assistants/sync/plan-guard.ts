import type { Hooks } from "../../services/assistants/store.ts";
import { readConfig, removeConfigKey, setConfigKey } from "../../text/config-edit.ts";
import { editRawBytes } from "../../text/decode.ts";
import { type Json, type JsonMap, type KeyPath, valueAt } from "../../text/key-path.ts";
import { guardCommands, HOOK_SECONDS, listAt } from "../install/entries.ts";
import { digestOf, digestOfEntry } from "./manifest.ts";
import type { Plan } from "./plan.ts";
import { type Edit, planEdit } from "./plan-shared.ts";

// The hook that holds agents to their tools, in a file that also has the person's own hooks.

const OUR_COMMAND = /perseus\S* hook pre-tool /;

/** An assistant's trust in it lasts while it does not change. */
function guardHandler(host: string, hooks: Hooks): JsonMap {
  const [command, commandWindows] = guardCommands(host, hooks);
  return { type: "command", command, commandWindows, timeout: HOOK_SECONDS };
}

/**
 * Where our hook is in a settings file: its whole group, or only its handler when a person put others beside it. A new
 * group goes last, since Codex trusts each hook by its position.
 */
function placeOf(data: Json, key: string[]): { place: KeyPath; isGroup: boolean } {
  const groups = listAt(data, key);
  for (const [index, group] of groups.entries()) {
    const handlers = listAt(group, ["hooks"]);
    const ours = handlers.findIndex((handler) => OUR_COMMAND.test(String(valueAt(handler, ["command"]))));
    const isGroup = handlers.length === 1;
    if (ours >= 0) return { place: isGroup ? [...key, index] : [...key, index, "hooks", ours], isGroup };
  }
  return { place: [...key, groups.length], isGroup: true };
}

function guardEdit(plan: Plan, key: string[], handler: JsonMap | undefined): Edit {
  const { hooks: written } = plan.manifest;
  return (bytes, path, mayReplace) => {
    const isUnfinished = plan.unfinished.get(path) === digestOf(bytes);
    if (!handler && !written.has(path) && !isUnfinished) return bytes;
    return editRawBytes(bytes, path, (text) => {
      const data = readConfig(text, path);
      const { place, isGroup } = placeOf(data, key);
      const found = valueAt(data, place);
      const digest = found && digestOfEntry(isGroup ? found : { hooks: [found] });
      const isOurs = !digest || digest === written.get(path) || (isUnfinished && !written.has(path));
      if (!handler) {
        written.delete(path);
        return isOurs ? removeConfigKey(text, place, path) : text;
      }
      const group = { hooks: [handler] };
      const origin = written.has(path) ? "hand-edited" : "hand-written";
      if (!isOurs && digest !== digestOfEntry(group) && !mayReplace(origin, "the pre-tool hook")) return text;
      written.set(path, digestOfEntry(group));
      return setConfigKey(text, place, isGroup ? group : handler, path);
    });
  };
}

/** `guarded` names the targets that need the hook. */
export function planGuards(plan: Plan, guarded: ReadonlySet<string>): void {
  for (const { name, hooks } of [...plan.selected, ...plan.dropped]) {
    if (!hooks?.guard || (plan.unread.length > 0 && !guarded.has(name))) continue;
    const handler = guarded.has(name) ? guardHandler(name, hooks) : undefined;
    const edit = guardEdit(plan, [...hooks.key, hooks.guard.event], handler);
    planEdit(plan, hooks.project[0] ?? "", handler !== undefined, edit);
  }
}
