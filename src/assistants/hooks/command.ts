import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { FACTS_BUDGET } from "../../memory/notes/settings.ts";
import {
  ASSISTANTS,
  type Assistant,
  findAssistant,
  type HookEvent,
  type Hooks,
} from "../../services/assistants/store.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { neutraliseImports } from "../../text/host-imports.ts";
import { redactBuiltIn } from "../../text/redaction.ts";
import { hookContext } from "./confinement.ts";
import type { hookCommand } from "./feature.ts";
import { borrowerOf, isEcho } from "./installed-hooks.ts";
import { ConversationMarks } from "./marks.ts";
import { escapedFor, type HookInput, readInput, renderWarning, replyWith } from "./protocol.ts";
import { mayLackTranscript, noteRequest } from "./requests.ts";
import { HOOKS } from "./settings.ts";
import { noteProgress, noteWait } from "./waiting.ts";

/** How long the tool guard waits for its input. Giving up allows the call, so it waits long enough for a busy machine. */
const GUARD_WAIT_MS = 20_000;

interface HookCall {
  assistant: Assistant;
  hooks: Hooks;
  input: HookInput;
  marks: ConversationMarks;
}

async function start(call: HookCall, budget: number, ctx: Context): Promise<string> {
  const { assistant, input, marks } = call;
  const { startText } = await import("./session-start.ts");
  const { text, given } = await startText(assistant, input, marks.read(), budget, ctx);
  // A conversation that was compacted or cleared no longer holds what its prompts brought up.
  const forgotten = input.source === "compact" || input.source === "clear" ? { hinted: [], quoted: [] } : {};
  marks.add({ started: true, given, ...forgotten });
  return text;
}

async function hint({ assistant, input, marks }: HookCall, ctx: Context): Promise<string> {
  if (!(input.prompt || usesProject(input)) || !ctx.setting(HOOKS.hints)) return "";
  const { hinted = [] } = marks.read();
  const { hintsForPrompt, hintsForTool } = await import("./hints.ts");
  const found = input.prompt ? await hintsForPrompt(input.prompt, hinted, ctx) : hintsForTool(input, hinted, ctx);
  if (found.length > 0) marks.add({ hinted: [...hinted, ...found.map(({ key }) => key)] });
  const said = input.prompt && (await import("./said-before.ts")).saidOnPrompt(input, marks, ctx);
  return escapedFor(assistant, neutraliseImports([...found.map(({ text }) => text), said].filter(Boolean).join("\n")));
}

function usesProject({ command, files = [] }: HookInput): boolean {
  return command !== undefined || files.length > 0;
}

/** A subagent starts without the conversation's context. */
async function subagentFacts({ assistant }: HookCall, ctx: Context): Promise<string> {
  const { formatFacts, readFacts } = await import("../../memory/notes/store.ts");
  const list = formatFacts(readFacts({}, ctx), FACTS_BUDGET);
  return list && escapedFor(assistant, neutraliseImports(`## Facts\n${list}`));
}

/** A compaction may take it out of the conversation, so it may be told again. */
function forgetWhatWasTold({ hooks, marks }: HookCall): void {
  const { hinted = [], quoted = [], given = [] } = marks.read();
  if (hinted.length + quoted.length > 0) marks.add({ hinted: [], quoted: [] });
  if (hooks.keepsReplies && given.length > 0) marks.add({ given: [] });
}

async function answer(event: HookEvent, call: HookCall, ctx: Context): Promise<string> {
  const { assistant, hooks, input, marks } = call;
  // The marks alone keep a note from coming twice, and one tool call looks like the echo of the last.
  if (event === "post-tool") return hint(call, ctx);
  if (isEcho(assistant, event, input, ctx)) return "";
  if (event === "subagent-start") return subagentFacts(call, ctx);
  // Where that event comes before every request, it would bring a note back after each tool call. Once a turn is enough.
  if (event === (hooks.compactsEveryRequest ? "stop" : "pre-compact")) forgetWhatWasTold(call);
  if (event === "pre-compact") await (await import("./compaction.ts")).saveProgress(assistant, input, marks, ctx);
  if (event === "prompt" && mayLackTranscript(assistant)) noteRequest(input, marks, ctx);
  if (!hooks.injects.includes(event)) return "";
  if (event === "session-start") return start(call, hooks.maxBytes, ctx);
  const text = await hint(call, ctx).catch((error) => {
    ctx.warn(describeError(error));
    return "";
  });
  if (!hooks.startsOnPrompt || marks.read().started) return text;
  const opening = await start(call, hooks.maxBytes - Buffer.byteLength(text) - 1, ctx);
  return [opening, text].filter(Boolean).join("\n");
}

async function reply(event: HookEvent | "pre-tool", host: string, outer: Context): Promise<object> {
  // Read even when it is not needed, or the assistant could meet a closed pipe.
  const input = await readInput(outer.host, event === "pre-tool" ? GUARD_WAIT_MS : undefined);
  const named = findAssistant(host);
  const borrower = named && borrowerOf(named, outer);
  // Either may have been started from the other's shell, so the reply suits both.
  const assistant = borrower && !named.variables.some((name) => outer.host.env[name]) ? borrower : named;
  const formats = [named?.hooks ?? [], borrower?.hooks ?? []].flat().reverse();
  const hooks = assistant?.hooks;
  if (!assistant || !hooks) {
    const names = ASSISTANTS.filter((one) => one.hooks).map(({ name }) => name);
    throw new Failure(`there are no hooks for "${host}"`, { hint: `Use one of ${names.join(", ")}.` });
  }
  if (event === "notify") await noteWait(assistant, input, outer);
  else if (event !== "pre-tool") await noteProgress(input, outer);
  if (event === "notify" || event === "session-end") return {};
  if (event === "post-tool" && !(hooks.injects.includes(event) && usesProject(input))) return {};
  // A subagent has not been told what its parent has.
  if (input.agentId && (event === "post-tool" || event === "subagent-start")) input.conversation += ` ${input.agentId}`;
  if (event === "pre-tool") {
    if (!hooks.guard) return (await import("./permission-guard.ts")).permissionReply(input, outer);
    return input.agent ? (await import("./tool-guard.ts")).guardReply(assistant, hooks.guard, input, outer) : {};
  }
  try {
    outer.requireWorkspace();
    const ctx = hookContext(outer, input.folder);
    const marks = new ConversationMarks(assistant.name, input.conversation, ctx);
    return replyWith(await answer(event, { assistant, hooks, input, marks }, ctx), event, formats);
  } catch (error) {
    if (event !== "session-start") throw error;
    outer.warn(describeError(error));
    // The config may be what is broken, so its own rules cannot be asked for.
    const problem = redactBuiltIn(describeError(error));
    return replyWith(escapedFor(assistant, neutraliseImports(renderWarning(problem))), event, formats);
  }
}

export async function hook(args: ArgsOf<typeof hookCommand>, ctx: Context): Promise<Report> {
  const data = await reply(args.event as HookEvent | "pre-tool", args.host, ctx).catch((error) => {
    ctx.warn(describeError(error));
    return {};
  });
  return { data, text: () => `${JSON.stringify(data)}\n`, verbatim: true };
}
