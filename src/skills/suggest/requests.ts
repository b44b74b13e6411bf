// Pairs what was used in one conversation with the request that it served.
import type { Context } from "../../core/context.ts";
import { countWords } from "../../search/words.ts";
import { messagesOf } from "../../services/transcripts/messages.ts";
import { hasSubstance } from "../../services/transcripts/remarks.ts";
import type { Conversation } from "../../services/transcripts/store.ts";
import type { Use } from "../../services/transcripts/transcript.ts";
import { oneLine } from "../../text/markdown.ts";

/** The encoder reads about this much. */
const MAX_REQUEST_LENGTH = 500;
const MIN_REQUEST_WORDS = 2;
/** What comes later in a long turn serves the assistant's own steps more than the request. */
const MAX_USES_OF_REQUEST = 3;
const INVOCATION = /^[/$][\w:.-]+(?:\s+|$)/;
const OWN_TOOL = /^perseus[/_]/;

interface Found extends Use {
  time: number;
  task: string;
  hinted: boolean;
}

/** Without the plugin or the folders that a name is called by. */
function bareName(name: string): string {
  return name.slice(name.lastIndexOf(":") + 1);
}

function isRequest(text: string): boolean {
  const words = countWords(text.slice(0, MAX_REQUEST_LENGTH));
  return words.size >= MIN_REQUEST_WORDS && hasSubstance(text);
}

/** `since` is the time of the first message within the `tail`. `hintedFor` names what was brought up for a prompt. */
export function usesIn(
  conversation: Conversation,
  tail: number,
  hintedFor: (prompt: string) => string[],
  ctx: Context,
): { found: Found[]; since: number } {
  const messages = messagesOf(conversation, ctx, { tail });
  const requests: { text: string; time: number; uses: Map<string, Use & { hinted: boolean }> }[] = [];
  const hinted = new Set<string>();
  let request: (typeof requests)[number] | undefined;
  for (const { role, via, text: typed, time, uses } of messages) {
    if (role !== "user" || via) continue;
    for (const name of hintedFor(typed)) hinted.add(name);
    const text = typed.replace(INVOCATION, "");
    // "Go ahead" continues the request before it. A bare command is for something that was not said.
    if (isRequest(text)) {
      request = { text, time, uses: new Map() };
      requests.push(request);
    } else if (text !== typed) request = undefined;
    let wasSuggested = false;
    for (const { kind, name: called } of uses) {
      const name = (kind === "mcp" ? called.replace(/\/.*/s, "") : called).toLowerCase();
      if (kind === "mcp" && OWN_TOOL.test(called)) wasSuggested ||= called.endsWith("suggest");
      else if (request && request.uses.size < MAX_USES_OF_REQUEST)
        request.uses.getOrInsert(name, { kind, name, hinted: wasSuggested || hinted.has(bareName(name)) });
    }
  }
  const found = requests.flatMap(({ text, time, uses }) => {
    const task = uses.size > 0 ? oneLine(conversation.redact(text), MAX_REQUEST_LENGTH) : "";
    return [...uses.values()].map((use) => ({ ...use, time, task }));
  });
  return { found, since: messages[0]?.time ?? Infinity };
}
