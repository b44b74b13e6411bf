import type { Assistant, HookEvent, Hooks } from "../../services/assistants/store.ts";
import type { Host } from "../../system/host.ts";
import { decodeText } from "../../text/decode.ts";
import { escapeRemainingAts } from "../../text/host-imports.ts";
import { oneLine, warningLine } from "../../text/markdown.ts";
import { patchedFiles } from "../../text/patch-files.ts";

const MAX_INPUT_BYTES = 16 * 1024 * 1024;
const INPUT_WAIT_MS = 1000;
const MAX_PROBLEM_LENGTH = 400;
const FILE_FIELDS = ["file_path", "notebook_path", "path", "paths"];

/** What the assistants send, under one set of names. */
export interface HookInput {
  conversation?: string;
  folder?: string;
  /** Why a session starts, such as `startup`, `resume` or `compact`. */
  source?: string;
  prompt?: string;
  /** The kind of subagent that is about to use `tool`, and the command line that it gives a shell. */
  agent?: string;
  tool?: string;
  command?: string;
  /** Those that the tool was given. */
  files?: string[];
  /** Tells one subagent from the next. */
  agentId?: string;
  /** A notification's kind, such as `permission_prompt`, and its words. */
  notification?: string;
  message?: string;
}

/** Gemini CLI puts what the start hook gave in front of a first prompt. The person did not type it. */
const ECHOED_CONTEXT = /^<hook_context>[\s\S]*?<\/hook_context>\s*/;

function firstText(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === "string" && value !== "");
}

function filesIn(given: string | Record<string, unknown> | undefined): string[] {
  const fields = typeof given === "string" ? { patch: given } : (given ?? {});
  const patched = patchedFiles(firstText(fields.patch, fields.input) ?? "");
  const named = [...FILE_FIELDS.flatMap((field) => fields[field]), ...patched];
  return named.flatMap((file) => firstText(file) ?? []);
}

/** Input that is absent, late or malformed counts as empty. */
export async function readInput(host: Host, waitMs: number = INPUT_WAIT_MS): Promise<HookInput> {
  try {
    if (host.isTerminal("stdin")) return {};
    const bytes = await (host.readStdinWithin?.(MAX_INPUT_BYTES, waitMs) ?? host.readStdin(MAX_INPUT_BYTES));
    const sent = JSON.parse(decodeText(bytes).trim() || "{}");
    return {
      conversation: firstText(
        sent.session_id,
        sent.sessionId,
        sent.conversation_id,
        sent.transcript_path,
        sent.extra?.session_key,
      ),
      folder: firstText(sent.cwd, Array.isArray(sent.workspace_roots) && sent.workspace_roots[0]),
      source: firstText(sent.source),
      prompt: firstText(sent.prompt, sent.user_message, sent.extra?.user_message)?.replace(ECHOED_CONTEXT, ""),
      agent: firstText(sent.agent_type),
      tool: firstText(sent.tool_name),
      files: filesIn(sent.tool_input),
      agentId: firstText(sent.agent_id),
      command: firstText(sent.tool_input?.command, sent.extra?.command),
      notification: firstText(sent.notification_type),
      message: firstText(sent.message),
    };
  } catch {
    return {};
  }
}

/** Assistants hide a successful hook's stderr, so the reply is the only place where a person may learn of this. */
export function renderWarning(problem: string): string {
  return warningLine(`Perseus could not render this project's context: ${oneLine(problem, MAX_PROBLEM_LENGTH)}`);
}

export function escapedFor({ context }: Assistant, text: string): string {
  return context.imports?.inHooks ? escapeRemainingAts(text) : text;
}

function replyIn(text: string, event: HookEvent, { reply, alsoReply, events, promptReply }: Hooks): object {
  if (text.trim() === "") return (event === "prompt" && promptReply) || {};
  if (reply !== "hookSpecificOutput") return { [reply]: text };
  const nested = { hookSpecificOutput: { hookEventName: events[event], additionalContext: text } };
  return alsoReply ? { [alsoReply]: text, ...nested } : nested;
}

export function replyWith(text: string, event: HookEvent, formats: readonly Hooks[]): object {
  return Object.assign({}, ...formats.map((hooks) => replyIn(text, event, hooks)));
}
