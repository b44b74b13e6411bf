// What became of a card, read from its history. Its status alone cannot say: `archived` holds every ending.
import {
  CANCELLED_MARKER,
  DISCARDED_MARKER,
  FLAG_MARKER,
  IRRELEVANT_VIA,
  NOT_RUN,
  namesPerson,
  REPLACED_MARKER,
  REVIEWED_MARKER,
  TIMEOUT_ACTOR,
  WITHDRAWN_MARKER,
} from "../cards/vocabulary.ts";
import { type CardEvent, type CardRecord, isBelieved, isChoice, isMarker, milliseconds } from "./record.ts";

/** Who let the card run, or how it left without running. */
export type Fate =
  "approved" | "silent" | "defaulted" | "dismissed" | "irrelevant" | "expired" | "withdrawn" | "replaced";

function fateIn(event: CardEvent): Fate | undefined {
  if (!isBelieved(event) || event.taken_back) return undefined;
  const { kind, doc } = event;
  if (kind === "execution-decision") return namesPerson(doc.approved_by, doc.approved_via) ? "approved" : "defaulted";
  if (kind === "dismissal-decision" && doc.dismissed_via === IRRELEVANT_VIA) return "irrelevant";
  if (kind === "dismissal-decision") return namesPerson(doc.dismissed_by, doc.dismissed_via) ? "dismissed" : "expired";
  if (kind === "policy-decision") return doc.disposition === "silent" ? "silent" : undefined;
  if (isMarker(event, DISCARDED_MARKER)) return "dismissed";
  if (isMarker(event, WITHDRAWN_MARKER)) return "withdrawn";
  return isMarker(event, REPLACED_MARKER) ? "replaced" : undefined;
}

/** For a card that no longer waits. Null when another program moved it and left no word. */
export function fateOf({ events }: CardRecord): Fate | null {
  const last = events.findLast(fateIn);
  return (last && fateIn(last)) ?? null;
}

/** In milliseconds. */
export function archivedAt({ task, events }: CardRecord): number {
  const last = events.findLast((event) => fateIn(event) || isMarker(event, REVIEWED_MARKER));
  return last?.at ?? milliseconds(task.completed_at ?? task.created_at);
}

/** How the run that policy allowed ended. Undefined while it is queued or running, and when it was stopped first. */
export function silentRunOf({ task, events }: CardRecord): { at: number; succeeded: boolean } | undefined {
  const start = events.findIndex((event) => fateIn(event) === "silent");
  if (start < 0) return undefined;
  for (const event of events.slice(start + 1)) {
    if (event.kind === "outcome" && event.doc.delivered_via !== TIMEOUT_ACTOR) return { at: event.at, succeeded: true };
    if (isChoice(event) || isMarker(event, CANCELLED_MARKER)) return undefined;
    if (event.kind === "marker" && isMarker(event, FLAG_MARKER))
      return String(event.doc.reason).startsWith(NOT_RUN) ? undefined : { at: event.at, succeeded: false };
  }
  // A Hermes worker may complete a card without writing an outcome.
  return task.completed_at ? { at: milliseconds(task.completed_at), succeeded: true } : undefined;
}
