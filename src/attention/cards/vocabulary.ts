// The ranked lists go from least to most.
export const REVERSIBILITIES = ["read_only", "reversible", "compensable", "irreversible"] as const;
export const BLAST_RADII = ["self", "external"] as const;
export const BANDS = ["cold", "warming", "trusted"] as const;
export const URGENCIES = ["low", "normal", "soon", "urgent"] as const;
export const DISPOSITIONS = ["silent", "review", "interrupt"] as const;

type Reversibility = (typeof REVERSIBILITIES)[number];
export type Band = (typeof BANDS)[number];
export type Disposition = (typeof DISPOSITIONS)[number];

export const PERSON = "User";
export const PERSON_VIA = "keryx-web";
/** The `dismissed_via` of a card that was no longer relevant, which says nothing against its class. */
export const IRRELEVANT_VIA = "keryx-irrelevant";
/** The `approved_via` of a copy that replaces a card which Hermes cannot make ready. */
export const COPY_VIA = "keryx-copy";
/** The marker on the card that was replaced. It holds the copy's `task_id`. */
export const REPLACED_MARKER = "keryx:replaced";
export const RUN_MARKER = "keryx:run";
export const FLAG_MARKER = "keryx:flagged";
export const REVIEWED_MARKER = "keryx:reviewed";
/** Takes back the approval or dismissal before it. */
export const CANCELLED_MARKER = "keryx:cancelled";
/** Keryx archived the card, because its cause or its grounds are gone. */
export const WITHDRAWN_MARKER = "keryx:withdrawn";
/** The cause of a card that had already left the inbox is gone, so its key may make a new card. */
export const CLEARED_MARKER = "keryx:cleared";
/** A malformed card was dismissed. It lacks the fields that a dismissal names. */
export const DISCARDED_MARKER = "keryx:discarded";
/** Starts the reason of a card that a worker claimed and sent back untouched. */
export const NOT_RUN = "it was not run: ";
export const TIMEOUT_ACTOR = "keryx-default-resolver";
export const APPLY_ACTOR = "keryx-policy-apply";

export const PROPOSAL_CLASSES = ["policy:rule-proposal", "policy:rule-demotion", "policy:rule-revocation"];
/** The card only records an answer, which `agora run` reads. */
export const GATE_CLASS = "agora:approval";
export const QUESTION_CLASS = "assistant:question";
/** The card only says that a conversation waits. The person answers in the assistant. */
export const WAIT_CLASS = "assistant:waiting";
export const FAILED_CHECKS_CLASS = "github:failed-checks";
const OWN_CLASSES = [...PROPOSAL_CLASSES, GATE_CLASS, "keryx:undo", "keryx:correction", "keryx:corrective-review"];

/** Only Keryx makes cards of these classes, and no rule ever covers them. */
export function isOwnClass(name: string): boolean {
  return OWN_CLASSES.includes(name);
}

/** Whether the option answers an assistant's question. Picking it is the whole outcome, so it needs no worker. */
export function isAnswer(className: string, optionId: string): boolean {
  return (className === QUESTION_CLASS || className === WAIT_CLASS) && optionId.startsWith("answer-");
}

/** What `undo` can do for an option. It never reverses one with a floor, whatever the collector says. */
export function trueReversibility(option: {
  reversibility: Reversibility;
  absolute_floor?: readonly string[];
}): Reversibility {
  return option.absolute_floor?.length ? "irreversible" : option.reversibility;
}

/** Whether a decision claims to be a person's. Only its signature shows whether the claim is true. */
export function namesPerson(by: string, via: string = ""): boolean {
  return !/^keryx/i.test(by) && !/^policy:/i.test(via) && !via.toLowerCase().includes(TIMEOUT_ACTOR);
}

export function sourceOf(collector: string): string {
  return collector.replace(/^keryx-/, "");
}

export function stamp(time: number): string {
  return new Date(time).toISOString();
}
