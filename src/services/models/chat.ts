// What a chat request says, and what its answer means, in each protocol.
import { type Json, valueAt } from "../../text/key-path.ts";
import { estimateTokens } from "../../text/token-count.ts";
import type { ModelChoice } from "./choice.ts";
import { modelFailure } from "./exchange.ts";

const OLLAMA_SMALLEST_WINDOW = 4096;
const REPLY_TOKENS = 2048;
/** A model's own count can be well above our estimate. */
const TOKEN_MARGIN = 1.5;
const CUT_OFF_HINTS: Record<string, string> = {
  length: "Raise the server's limit on a reply or its context window, or ask for less.",
  content_filter: "The server's content filter stopped it. Use another model.",
};

export interface ChatMessage {
  role: "system" | "user";
  content: string;
}

/** Ollama drops the start of a prompt that overflows its window, so it is asked for room, and to refuse rather than cut. */
export function chatRequest({ protocol }: ModelChoice, messages: readonly ChatMessage[]): object {
  if (protocol !== "ollama") return { messages, stream: false };
  const needed = estimateTokens(messages.map(({ content }) => content).join("\n")) * TOKEN_MARGIN + REPLY_TOKENS;
  // Each new size makes Ollama load the model again, so there are few of them.
  const options = needed > OLLAMA_SMALLEST_WINDOW ? { num_ctx: 2 ** Math.ceil(Math.log2(needed)) } : undefined;
  return { messages, stream: false, truncate: false, shift: false, options };
}

function textOfContent(content: Json | undefined): string {
  if (!Array.isArray(content)) return typeof content === "string" ? content : "";
  return content.map((part) => (valueAt(part, ["type"]) === "text" ? valueAt(part, ["text"]) : "")).join("");
}

/** Some servers leave a model's reasoning in front of its answer. The opening tag may have been part of the prompt. */
function withoutReasoning(reply: string): string {
  const start = reply.search(/<think(?:ing)?>/);
  const end = /(?<!`)<\/think(?:ing)?>/.exec(reply);
  const opensWithTag = start >= 0 && reply.slice(0, start).trim() === "";
  if (!end) return opensWithTag ? "" : reply;
  return opensWithTag || start < 0 || start > end.index ? reply.slice(end.index + end[0].length) : reply;
}

/** The whole reply, never empty. */
export function replyIn(answer: Json, choice: ModelChoice): string {
  const turn = choice.protocol === "ollama" ? answer : valueAt(answer, ["choices", 0]);
  const ending = String(valueAt(turn, ["finish_reason"]) ?? valueAt(turn, ["done_reason"]));
  if (Object.hasOwn(CUT_OFF_HINTS, ending)) throw modelFailure(choice, "the reply was cut off", CUT_OFF_HINTS[ending]);
  const reply = withoutReasoning(textOfContent(valueAt(turn, ["message", "content"]))).trim();
  if (reply) return reply;
  throw modelFailure(choice, "the reply holds no text", "Check that the provider matches the server.");
}
