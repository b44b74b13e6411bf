import { oneLine } from "../../text/markdown.ts";
import { approvalOf, eventsOf, optionOf, outcomeOf, type ValidRecord, verdictOf } from "../board/record.ts";
import type { Card, Option } from "./schemas.ts";
import { APPLY_ACTOR, GATE_CLASS, PERSON_VIA, stamp, trueReversibility } from "./vocabulary.ts";

export type UndoKind = "reverse" | "correct" | "corrective_card";

export type UndoPlan = { kind: UndoKind; executed: Option; card: Card } | { kind: undefined; reason: string };

const MAX_QUOTE_LENGTH = 1000;

const SHAPES = {
  reverse: { class: "keryx:undo", prefix: "undo", title: "Undo" },
  correct: { class: "keryx:correction", prefix: "correct", title: "Correct" },
  corrective_card: { class: "keryx:corrective-review", prefix: "corrective", title: "Cannot be undone" },
} as const;

/** The card that this one reverses or corrects. */
export function undoneCardId(card: Card): string | undefined {
  const shape = [SHAPES.reverse, SHAPES.correct].find((each) => each.class === card.class);
  return shape && card.external_id.slice(shape.prefix.length + 1);
}

function executedOption(record: ValidRecord): Option | undefined {
  // An approval does not show that the option ran, unless the card was also completed.
  const decision =
    record.task.completed_at === null && record.task.status !== "done"
      ? undefined
      : (approvalOf(record) ?? eventsOf(record, "execution-decision").at(-1) ?? verdictOf(record));
  return optionOf(record.card, outcomeOf(record)?.executed_option_id ?? decision?.doc.selected_option_id);
}

function remedy(kind: UndoKind, { label, blast_radius, undo_prompt, execution_prompt }: Option): Option {
  if (kind === "corrective_card") {
    return {
      id: "plan_corrective_steps",
      label: "Plan what can still be done",
      requires_input: false,
      reversibility: "read_only",
      blast_radius: "self",
      execution_prompt: `"${label}" was carried out and cannot be undone. Change nothing. List the steps that would limit its effects.`,
    };
  }
  const shared = { id: kind, requires_input: false, blast_radius };
  if (kind === "reverse")
    return {
      ...shared,
      label: `Undo: ${label}`,
      reversibility: "reversible",
      execution_prompt: String(undo_prompt),
      undo_prompt: execution_prompt,
    };
  return {
    ...shared,
    label: `Correct: ${label}`,
    reversibility: "compensable",
    execution_prompt: `"${label}" cannot be taken back. Follow it with a correction that is openly labelled as one. ${undo_prompt}`,
    undo_prompt: "Send a further follow-up that withdraws the correction.",
  };
}

/** The undo prompt was written before the run, so its worker also needs to know what was asked and what was done. */
function accountOf(record: ValidRecord, executed: Option): string {
  const outcome = outcomeOf(record);
  const facts = {
    "The user had added": approvalOf(record)?.doc.user_feedback,
    "Its result": outcome?.result_summary,
    "It reported this change": outcome?.changed_state,
  };
  const lines = Object.entries(facts).flatMap(([name, text]) =>
    text ? `${name}: ${oneLine(text, MAX_QUOTE_LENGTH)}` : [],
  );
  return [`Card ${record.task.id} ran "${executed.label}".`, ...lines].join("\n");
}

/** How a card's run can be undone or corrected, or why it cannot. */
export function planUndo(record: ValidRecord, now: number): UndoPlan {
  const { task, card } = record;
  if (card.class === GATE_CLASS) return { kind: undefined, reason: "it only records an approval for `agora run`" };
  const executed = executedOption(record);
  if (!executed) return { kind: undefined, reason: "it has not run" };
  if (executed.reversibility === "read_only")
    return { kind: undefined, reason: "it was read-only and changed nothing" };
  if (outcomeOf(record)?.delivered_via === APPLY_ACTOR)
    return { kind: undefined, reason: "a rule is changed with `policy revoke` or `policy propose`" };
  // Perseus did this one itself, and a model run is too much to spend on putting it back.
  if (outcomeOf(record)?.delivered_via === PERSON_VIA && executed.undo_prompt)
    return { kind: undefined, reason: `it is put back by hand. ${executed.undo_prompt.replace(/\.$/, "")}` };
  const isFinal = trueReversibility(executed) === "irreversible";
  const kind = isFinal ? "corrective_card" : executed.reversibility === "reversible" ? "reverse" : "correct";
  const [shape, option] = [SHAPES[kind], remedy(kind, executed)];
  return {
    kind,
    executed,
    card: {
      schema: "keryx.action_item.v2",
      source: card.source,
      collector: card.collector,
      class: shape.class,
      external_id: `${shape.prefix}:${task.id}`,
      idempotency_key: `keryx:${shape.prefix}:${task.id}:${executed.id}`,
      origin_descriptor: card.origin_descriptor,
      title: `${shape.title}: ${card.title}`,
      summary: accountOf(record, executed),
      urgency: "normal",
      source_refs: card.source_refs,
      options: [option],
      ui: { primary_option_id: option.id, display_group: "Undo" },
      created_at: stamp(now),
    },
  };
}
