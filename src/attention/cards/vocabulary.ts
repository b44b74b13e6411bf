// The ranked lists go from least to most.
export const REVERSIBILITIES = ["read_only", "reversible", "compensable", "irreversible"] as const;
export const BLAST_RADII = ["self", "external"] as const;
export const BANDS = ["cold", "warming", "trusted"] as const;
export const URGENCIES = ["low", "normal", "soon", "urgent"] as const;
export const DISPOSITIONS = ["silent", "review", "interrupt"] as const;

export type Band = (typeof BANDS)[number];
export type Disposition = (typeof DISPOSITIONS)[number];

export const PERSON = "User";
export const PERSON_VIA = "keryx-web";
/** The `approved_via` of a copy that replaces a card which Hermes cannot make ready. */
export const COPY_VIA = "keryx-copy";
/** The marker on the card that was replaced. It holds the copy's `task_id`. */
export const REPLACED_MARKER = "keryx:replaced";
export const TIMEOUT_ACTOR = "keryx-default-resolver";
export const APPLY_ACTOR = "keryx-policy-apply";

export const PROPOSAL_CLASSES = ["policy:rule-proposal", "policy:rule-demotion", "policy:rule-revocation"];
/** The card only records an answer, which `agora run` reads. */
export const GATE_CLASS = "agora:approval";
const OWN_CLASSES = [...PROPOSAL_CLASSES, GATE_CLASS, "keryx:undo", "keryx:correction", "keryx:corrective-review"];

/** Only Keryx makes cards of these classes, and no rule ever covers them. */
export function isOwnClass(name: string): boolean {
  return OWN_CLASSES.includes(name);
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
