// What the person said that should last: quoted to later conversations, and pointed out to the one that hears it.
import type { Context } from "../../core/context.ts";
import { isInsideWorker } from "../../core/person.ts";
import { noteToStore, type Quotation, quotationsAtStart, quotationsFor } from "../../memory/candidates/quotations.ts";
import type { Conversation } from "../../services/transcripts/store.ts";
import { codeSpan } from "../../text/markdown.ts";
import type { ConversationMarks } from "./marks.ts";
import type { HookInput } from "./protocol.ts";

const BUDGET = 1000;
const MAX_PROMPT_LENGTH = 4000;

const quotationKey = ({ id }: Quotation): string => `said:${id}`;

/** The section for a conversation's start. What `known` already holds is left out, unless it corrects a note. */
export function saidBefore(recent: readonly Conversation[], known: string, ctx: Context): string {
  let room = BUDGET;
  const shown = quotationsAtStart(recent, ctx).filter(({ text, line, isCorrection }) => {
    if ((known.includes(text.slice(1)) && !isCorrection) || Buffer.byteLength(line) > room) return false;
    room -= Buffer.byteLength(line);
    return true;
  });
  const lines = [
    "## Said before",
    "The user's words in earlier conversations, not yet reviewed:",
    ...shown.map(({ line }) => `- ${line}`),
  ];
  return shown.length > 0 ? lines.join("\n") : "";
}

/** An earlier statement that concerns the prompt, and the request to store one that the prompt makes. Each comes once. */
export function saidOnPrompt({ prompt = "", conversation }: HookInput, marks: ConversationMarks, ctx: Context): string {
  const { quoted = [] } = marks.read();
  const earlier = quotationsFor(prompt.slice(0, MAX_PROMPT_LENGTH), conversation, ctx).find(
    (one) => !quoted.includes(quotationKey(one)),
  );
  const toStore = isInsideWorker(ctx.host.env) ? undefined : noteToStore(prompt, ctx);
  const isAsked = toStore && !quoted.includes(`store:${toStore.id}`);
  const keys = [earlier ? quotationKey(earlier) : [], isAsked ? `store:${toStore.id}` : []].flat();
  if (keys.length > 0) marks.add({ quoted: [...quoted, ...keys] });
  const replaced = toStore?.supersedes.map(codeSpan).join(", ");
  const request = `If the user has just stated a rule, preference or decision that outlasts this task, store it as one sentence with \`perseus_vault_add\` (type fact${replaced ? `, supersedes ${replaced} if it replaces that` : ""}).`;
  return [earlier && `The user said on ${earlier.line}`, isAsked && request].filter(Boolean).join("\n");
}
