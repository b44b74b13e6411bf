// Tells the inbox when a conversation starts and stops waiting for the person.
import { hasWait } from "../../attention/loop/wait-file.ts";
import type { Context } from "../../core/context.ts";
import { isInsideWorker } from "../../core/person.ts";
import type { Assistant } from "../../services/assistants/store.ts";
import { describeError } from "../../system/failure.ts";
import { hookContext } from "./confinement.ts";
import type { HookInput } from "./protocol.ts";

/** Other notifications, such as a finished login, ask nothing of the person. */
const NEEDS = new Map<string, "permission" | "input">([
  ["permission_prompt", "permission"],
  ["worker_permission_prompt", "permission"],
  ["ToolPermission", "permission"],
  ["idle_prompt", "input"],
  ["agent_needs_input", "input"],
  ["elicitation_dialog", "input"],
  ["elicitation_url_dialog", "input"],
]);

/** In Codex and Hermes the event is a request for permission, and has no kind. */
function needOf({ notification, tool, command, message = "" }: HookInput): "permission" | "input" | undefined {
  if (notification) return NEEDS.get(notification);
  return tool || command || /permission/i.test(message) ? "permission" : message ? "input" : undefined;
}

export async function noteWait({ title }: Assistant, input: HookInput, outer: Context): Promise<void> {
  const { conversation, message, tool, command } = input;
  const need = needOf(input);
  // Nobody can answer a worker, whose run ends by itself.
  if (!conversation || !need || isInsideWorker(outer.env)) return;
  const detail = message ?? [tool, command].filter(Boolean).join(": ");
  const { beginWait } = await import("../../attention/loop/waits.ts");
  await beginWait({ assistant: title, conversation, need, detail }, hookContext(outer, input.folder));
}

/** On the hot path: without a wait it costs one look for a file. A failure must not cost the hook its reply. */
export async function noteProgress({ conversation, folder }: HookInput, outer: Context): Promise<void> {
  if (!conversation || !hasWait(conversation, outer)) return;
  try {
    await (await import("../../attention/loop/waits.ts")).endWait(conversation, hookContext(outer, folder));
  } catch (error) {
    outer.warn(`this conversation's card stays in the inbox: ${describeError(error)}`);
  }
}
