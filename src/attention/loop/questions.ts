// The cards that an assistant may make. It supplies words only: the class, the risks and the disposition are ours.
import type { Context } from "../../core/context.ts";
import type { ArgsOf } from "../../core/definitions.ts";
import { oneLine } from "../../text/markdown.ts";
import { sha256 } from "../../text/scalars.ts";
import { approvalOf, type CardRecord } from "../board/record.ts";
import type { Card, Option } from "../cards/schemas.ts";
import { isAnswer, QUESTION_CLASS, stamp } from "../cards/vocabulary.ts";
import type { askCommand } from "./declarations.ts";
import { workspaceRef, workspaceTag } from "./scope.ts";
import { ASSISTANT_SOURCE } from "./store.ts";

type Question = ArgsOf<typeof askCommand>;

function answer(label: string, index: number, requires_input: boolean): Option {
  return {
    id: `answer-${index + 1}`,
    label,
    execution_prompt: "Do nothing. The assistant that asked reads the answer itself.",
    requires_input,
    reversibility: "read_only",
    blast_radius: "self",
  };
}

/** Nobody has judged an assistant's prompt, so it has the highest risks, which no rule or timeout can run. */
function action(prompt: string): Option {
  return {
    id: "run",
    label: `Have a worker do this: ${oneLine(prompt)}`,
    execution_prompt: prompt,
    requires_input: false,
    reversibility: "irreversible",
    blast_radius: "external",
  };
}

export function questionCard({ title, summary, choice, action: prompt, urgent, key }: Question, ctx: Context): Card {
  const id = sha256(JSON.stringify(key ?? [title, summary, choice, prompt, urgent])).slice(0, 16);
  const options = [...(prompt ? [action(prompt)] : []), ...choice.map((label, index) => answer(label, index, false))];
  return {
    schema: "keryx.action_item.v2",
    source: ASSISTANT_SOURCE,
    collector: `keryx-${ASSISTANT_SOURCE}`,
    class: QUESTION_CLASS,
    external_id: id,
    idempotency_key: `keryx:${ASSISTANT_SOURCE}:${workspaceTag(ctx)}:${id}`,
    origin_descriptor: `An assistant in ${ctx.workspace}`,
    title,
    summary: summary || title,
    urgency: urgent ? "soon" : "normal",
    // A card that is due soon, with these options, always interrupts.
    ...(urgent ? {} : { proposed_disposition: "review" }),
    ...(prompt ? {} : { result_delivery: "log_only" }),
    source_refs: [workspaceRef(ctx)],
    options: [...options, answer(options.length > 0 ? "Answer otherwise" : "Answer", choice.length, true)],
    created_at: stamp(ctx.now()),
  };
}

/** Whether the card is a question for which the person picked an answer, not an action. */
export function wasAnswered(record: CardRecord): boolean {
  return isAnswer(record.card?.class ?? "", approvalOf(record)?.doc.selected_option_id ?? "");
}
