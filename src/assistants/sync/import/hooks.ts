import { type HookGroup, isHookGroup } from "../../../services/assistants/settings-sources.ts";
import { isJsonMap, type Json, type JsonMap } from "../../../text/key-path.ts";
import type { Adapter } from "../adapters.ts";
import { TOOL_EVENTS } from "../settings/translate-hooks.ts";

// Other spellings of hooks, turned into the sources' own.

export interface FoundHook {
  /** The event and the item as the file has them. */
  ownEvent: string;
  value: Json;
  /** Undefined when the sources cannot say it. */
  hook: Omit<HookGroup, "file"> | undefined;
}

function namesFor(own: string, map: Record<string, string>): string[] {
  return Object.keys(map).filter((name) => map[name] === own);
}

function groupOf(item: JsonMap, event: string, { hooks, teamHooks }: Adapter): Json {
  const { matcher, ...handler } = item;
  const perSecond = hooks?.timeoutUnit === "milliseconds" ? 1000 : 1;
  const inSeconds = (each: Json): Json =>
    isJsonMap(each)
      ? { type: "command", ...each, ...(typeof each.timeout === "number" && { timeout: each.timeout / perSecond }) }
      : each;
  const group = hooks?.shape === "groups" ? item : { ...(matcher && { matcher }), hooks: [handler] };
  const tools = TOOL_EVENTS.includes(event) ? teamHooks?.tools : undefined;
  const names = (text: string): string[] =>
    text.split("|").flatMap((own) => (tools && namesFor(own, tools)[0] ? namesFor(own, tools) : own));
  return {
    ...group,
    ...(typeof matcher === "string" && { matcher: names(matcher).join("|") }),
    hooks: [group.hooks ?? null].flat().map(inSeconds),
  };
}

/** `events` is the file's map of events, in the spelling of `adapter`. */
export function hooksIn(events: Json | undefined, adapter: Adapter): FoundHook[] {
  const names = adapter.teamHooks?.events;
  return Object.entries(isJsonMap(events) ? events : {}).flatMap(([ownEvent, items]) => {
    const event = names ? namesFor(ownEvent, names)[0] : ownEvent;
    return [items].flat().map((value) => {
      const group = event && isJsonMap(value) ? groupOf(value, event, adapter) : null;
      return { ownEvent, value, hook: event && isHookGroup(group) ? { event, group } : undefined };
    });
  });
}
