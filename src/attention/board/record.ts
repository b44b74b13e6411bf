import { parseRecord } from "../../core/json-lines.ts";
import type { Card, Doc, Option } from "../cards/schemas.ts";
import { type Checked, check, type Problem } from "../cards/validate.ts";
import { CANCELLED_MARKER, namesPerson, TIMEOUT_ACTOR } from "../cards/vocabulary.ts";
import type { Task, Thread } from "./board.ts";
import { isSealed, type Seal } from "./seal.ts";

const KINDS = {
  "keryx.execution_decision.v1": "execution-decision",
  "keryx.dismissal_decision.v1": "dismissal-decision",
  "keryx.policy_decision.v1": "policy-decision",
  "keryx.outcome.v1": "outcome",
  "keryx.correction.v1": "correction",
  "keryx.regret.v1": "regret",
  "keryx.notification.v1": "notification",
} as const;

type DocumentKind = (typeof KINDS)[keyof typeof KINDS];

/** A comment without a schema, such as `keryx:reviewed` or `keryx:run`. */
export type Marker = { marker: string } & Record<string, unknown>;
export type CommentDocument = Doc<DocumentKind> | Marker;

/**
 * `sealed`: this Perseus wrote it, and the card is unchanged since. `legacy`: it was on a Hermes board before
 * sealing began; it counts as history and authorises nothing. `none`: anyone may have written it.
 */
export type Proof = "sealed" | "legacy" | "none";

type Documents = { [Kind in DocumentKind]: Doc<Kind> } & { marker: Marker };

/** `at` is the board's time, in milliseconds. A decision that was `taken_back` stays in the history and counts for nothing. */
export type CardEvent<Kind extends keyof Documents = keyof Documents> = {
  [K in Kind]: { kind: K; doc: Documents[K]; at: number; proof: Proof; taken_back?: true };
}[Kind];

/** A card and all that has happened to it. `card` is missing when the body has `problems`. */
export interface CardRecord {
  task: Task;
  card: Card | undefined;
  problems: Problem[];
  events: CardEvent[];
}

export type ValidRecord = CardRecord & { card: Card };

export function isValid(record: CardRecord): record is ValidRecord {
  return record.card !== undefined;
}

export function milliseconds(boardTime: number): number {
  return boardTime > 1e12 ? boardTime : boardTime * 1000;
}

export function checkBody(task: Task): Checked<Card> {
  const body = parseRecord(task.body);
  return body ? check("action-item", body) : { problems: [{ pointer: "/", message: "is not a JSON object" }] };
}

/** `legacyBefore` is in milliseconds. */
export function readRecord({ task, comments }: Thread, seal: Seal, legacyBefore: number): CardRecord {
  const events: CardEvent[] = [];
  const seals: string[] = [];
  for (const comment of comments) {
    const doc = parseRecord(comment.body ?? "");
    const kind =
      typeof doc?.marker === "string"
        ? "marker"
        : Object.hasOwn(KINDS, String(doc?.schema)) && KINDS[doc?.schema as keyof typeof KINDS];
    if (!kind || seals.includes(comment.author)) continue;
    const at = milliseconds(comment.created_at);
    const proof = isSealed(seal, task, comment) ? "sealed" : at < legacyBefore ? "legacy" : "none";
    if (proof === "sealed") seals.push(comment.author);
    else if (kind !== "marker" && check(kind, doc).problems) continue;
    if (proof === "sealed" && doc?.marker === CANCELLED_MARKER) {
      const decision = events.findLast(isChoice);
      if (decision) decision.taken_back = true;
    }
    events.push({ kind, doc, at, proof } as CardEvent);
  }
  // Only a valid card is ever given a signed decision, so a card that has one is not validated again.
  if (events.some(({ kind, proof }) => kind.endsWith("-decision") && proof === "sealed"))
    return { task, card: parseRecord(task.body) as Card, problems: [], events };
  const { value, problems = [] } = checkBody(task);
  return { task, card: value, problems, events };
}

/** Outcomes, dismissals and regrets let nothing run, so they count whoever wrote them. Other events need proof. */
export function isBelieved({ kind, proof }: CardEvent): boolean {
  return proof !== "none" || kind === "outcome" || kind === "dismissal-decision" || kind === "regret";
}

/** An approval or dismissal, by a person or a timeout, even one that was taken back. */
export function isChoice(event: CardEvent): event is CardEvent<"execution-decision" | "dismissal-decision"> {
  return (event.kind === "execution-decision" || event.kind === "dismissal-decision") && isBelieved(event);
}

export function isMarker(event: CardEvent, name: string): boolean {
  return event.kind === "marker" && event.proof === "sealed" && event.doc.marker === name;
}

/** The events of one kind that count, oldest first. */
export function eventsOf<Kind extends keyof Documents>(record: CardRecord, kind: Kind): CardEvent<Kind>[] {
  return record.events.filter(
    (event) => event.kind === kind && !event.taken_back && isBelieved(event),
  ) as CardEvent<Kind>[];
}

/** The last option that a person picked. */
export function approvalOf(record: CardRecord): CardEvent<"execution-decision"> | undefined {
  return eventsOf(record, "execution-decision").findLast(({ doc }) => namesPerson(doc.approved_by, doc.approved_via));
}

/** The disposition that was derived when the card was made. */
export function verdictOf(record: CardRecord): CardEvent<"policy-decision"> | undefined {
  return record.events.findLast(
    (event): event is CardEvent<"policy-decision"> => event.kind === "policy-decision" && isBelieved(event),
  );
}

/** The last outcome of a real run: a timeout writes one before anything has run. */
export function outcomeOf(record: CardRecord): Doc<"outcome"> | undefined {
  return eventsOf(record, "outcome").findLast(({ doc }) => doc.delivered_via !== TIMEOUT_ACTOR)?.doc;
}

export function optionOf(card: Card, id: string | undefined): Option | undefined {
  return card.options.find((option) => option.id === id);
}

export function isOverride(card: Card, optionId: string): boolean {
  return (card.ui?.primary_option_id ?? optionId) !== optionId;
}
