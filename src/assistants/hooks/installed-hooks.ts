// Which settings files make an assistant call us. More than one can, and then it calls us that often for one event.

import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { suppliedPath } from "../../core/gates.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { ASSISTANTS, type Assistant, userPath } from "../../services/assistants/store.ts";
import { sha256 } from "../../text/scalars.ts";
import { startingFolder } from "./confinement.ts";
import { ConversationMarks } from "./marks.ts";
import type { HookInput } from "./protocol.ts";
import { HOOKS } from "./settings.ts";

/** The calls for one event may come in turn, so the next can be this much later than the first one's deadline. */
const ECHO_SLACK_MS = 10_000;

function callsUs({ name, hooks }: Assistant, path: string, ctx: Context): boolean {
  try {
    const text = readTextIfPresent(suppliedPath(path, ctx)) ?? "";
    if (!/perseus/i.test(text)) return false;
    return hooks?.shape === "plugin" || (/ hook (?!pre-tool)/.test(text) && text.includes(`--host ${name}`));
  } catch {
    return false;
  }
}

export interface HookFiles {
  /** Those that it reads when it starts in the current folder. */
  active: string[];
  /** The project's, where it reads them only when started at the root. */
  passedOver: string[];
}

/** The files that call one of `install`'s hooks for this assistant. */
export function hookFiles(assistant: Assistant, ctx: Context): HookFiles {
  const { project = [], user = [], workingFolderOnly } = assistant.hooks ?? {};
  const ours = (paths: string[]): string[] => [...new Set(paths)].filter((path) => callsUs(assistant, path, ctx));
  const inFolder = (folder: string): string[] => project.map((file) => join(folder, file));
  const folder = workingFolderOnly ? startingFolder(ctx) : ctx.workspace;
  return {
    active: ours([...inFolder(folder), ...user.map((file) => userPath(assistant, file, ctx))]),
    passedOver: folder === ctx.workspace ? [] : ours(inFolder(ctx.workspace)),
  };
}

/** True of each call for an event after the first, which alone answers. A plugin sees to this itself. */
export function isEcho(assistant: Assistant, event: string, input: HookInput, ctx: Context): boolean {
  const { conversation, source, prompt } = input;
  if (!conversation || assistant.hooks?.shape === "plugin") return false;
  const lender = assistant.hooks?.alsoRuns?.assistant ?? assistant.name;
  const family = ASSISTANTS.filter(({ name, hooks }) => name === lender || hooks?.alsoRuns?.assistant === lender);
  const files = family.flatMap((each) => Object.values(hookFiles(each, ctx)).flat());
  if (files.length < 2) return false;
  const marks = new ConversationMarks(`${lender} calls`, conversation, ctx);
  // One assistant can word the same event differently for each set of hooks.
  const call = sha256(JSON.stringify([event, source === "new" ? "startup" : source, prompt])).slice(0, 16);
  return ctx.locked(`hook ${conversation}`, () => {
    const window = ctx.setting(HOOKS.deadline) + ECHO_SLACK_MS;
    const recent = [marks.read().answered ?? []].flat().filter(({ at }) => Math.abs(ctx.now() - at) < window);
    if (event !== "stop" && recent.some((each) => each.call === call)) return true;
    // A prompt's hooks can run between a start's two calls. Any other event ends those before it.
    const open =
      event === "prompt" ? recent : event === "session-start" ? recent.filter(({ isPrompt }) => isPrompt) : [];
    marks.add({ answered: [...open, { call, at: ctx.now(), isPrompt: event === "prompt" }] });
    return false;
  });
}

/** The assistant that is running `named`'s hooks as well as its own, if the environment shows one. */
export function borrowerOf(named: Assistant, ctx: Context): Assistant | undefined {
  return ASSISTANTS.find(
    ({ hooks }) => hooks?.alsoRuns?.assistant === named.name && ctx.host.env[hooks.alsoRuns.variable],
  );
}
