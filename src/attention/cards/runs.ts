// A worker's part: `claimCard`, then `mayRun`, then `finishRun` or `flagForReview`.

import { join } from "node:path";
import { inTurn } from "../../system/locks.ts";
import { oneLine } from "../../text/markdown.ts";
import { type NewComment, type Status, type Task, WAITING } from "../board/board.ts";
import { keryxFolder } from "../board/places.ts";
import {
  type CardEvent,
  type CardRecord,
  eventsOf,
  isMarker,
  isValid,
  optionOf,
  type ValidRecord,
} from "../board/record.ts";
import { needsPerson } from "../policy/disposition.ts";
import type { Card, Doc, Option } from "./schemas.ts";
import { commentsFor, getRecord, type Inbox, judge } from "./store.ts";
import {
  CANCELLED_MARKER,
  CLEARED_MARKER,
  FLAG_MARKER,
  GATE_CLASS,
  namesPerson,
  PROPOSAL_CLASSES,
  RUN_MARKER,
  stamp,
} from "./vocabulary.ts";

const DEED_WAIT_MS = 30_000;

export interface Grant {
  allowed: true;
  by: "person" | "policy" | "timeout";
  option: Option;
  feedback: string | null;
  result_delivery: NonNullable<Card["result_delivery"]>;
}

/** What a worker reports. */
export type Result = { summary: string; changed?: string };

export type Permission = Grant | { allowed: false; reason: string };

function isGrant(event: CardEvent): event is CardEvent<"execution-decision" | "policy-decision"> {
  return (
    event.proof === "sealed" &&
    (event.kind === "execution-decision" || (event.kind === "policy-decision" && event.doc.disposition === "silent"))
  );
}

/** Whether an approval has been used up: each allows one run. */
function isSpent(later: readonly CardEvent[], status: Status): boolean {
  const runs = later.filter((event) => isMarker(event, RUN_MARKER)).length;
  return (
    runs > (status === "running" ? 1 : 0) ||
    later.some(
      (event) =>
        event.kind === "outcome" ||
        event.kind === "dismissal-decision" ||
        isMarker(event, FLAG_MARKER) ||
        isMarker(event, CANCELLED_MARKER),
    )
  );
}

/** What this card may run now. A silent card is judged again, so a regret or a revocation stops it. */
export async function mayRun(inbox: Inbox, record: CardRecord): Promise<Permission> {
  const no = (reason: string): Permission => ({ allowed: false, reason });
  const { status } = record.task;
  if (!isValid(record)) return no("the card is not valid");
  if (status !== "ready" && status !== "running") return no(`the card is ${status}`);
  const { card, events } = record;
  if (PROPOSAL_CLASSES.includes(card.class)) return no("a policy proposal is applied by approving it, not by a worker");
  if (card.class === GATE_CLASS) return no("an approval gate is for `agora run`, not for a worker");
  const grant = events.findLast(isGrant);
  const option = optionOf(card, grant?.doc.selected_option_id);
  if (!grant || !option) return no("no sealed decision covers the card as it now reads");
  if (isSpent(events.slice(events.indexOf(grant) + 1), status)) return no("its decision has been used already");
  const granted = { allowed: true, option, feedback: null, result_delivery: card.result_delivery ?? "digest" } as const;
  if (grant.kind === "policy-decision") {
    const { decision } = await judge(inbox, card);
    if (decision.disposition !== "silent") return no(`it is no longer silent: ${decision.reasons.join("; ")}`);
    return { ...granted, by: "policy", result_delivery: decision.result_delivery };
  }
  if (namesPerson(grant.doc.approved_by, grant.doc.approved_via))
    return { ...granted, by: "person", feedback: grant.doc.user_feedback };
  const obstacle = needsPerson(option);
  return obstacle ? no(obstacle) : { ...granted, by: "timeout" };
}

/** True for one caller only. */
export function claimCard(inbox: Inbox, task: Task): Promise<boolean> {
  const marker = { marker: RUN_MARKER, started_at: stamp(inbox.ctx.now()) };
  return inbox.board.claim(task.id, commentsFor(inbox, task, marker));
}

function storable({ ctx, board }: Inbox, text: string): string {
  const masked = ctx.redactForStore(text).trim();
  return Buffer.byteLength(masked) <= board.limits.noteBytes
    ? masked
    : `${Buffer.from(masked).toString("utf8", 0, board.limits.noteBytes - 8)}…`;
}

/** Records the outcome, masked and cut to size, and completes the card. False when it was no longer running. */
export function finishRun(inbox: Inbox, { task, card }: ValidRecord, grant: Grant, run: Result): Promise<boolean> {
  const summary = storable(inbox, run.summary) || "Done.";
  const comments = commentsFor(inbox, task, {
    schema: "keryx.outcome.v1",
    executed_option_id: grant.option.id,
    result_summary: summary,
    result_delivery: grant.result_delivery,
    digest_category: card.digest_category ?? null,
    digest_cadence: card.digest_cadence ?? "daily",
    changed_state: storable(inbox, run.changed ?? "") || null,
    delivered_via: null,
    completed_at: stamp(inbox.ctx.now()),
  });
  return inbox.board.move(task.id, { from: ["running"], to: "done", comments, result: oneLine(summary, 500) });
}

/** The outcome of what Keryx did by itself, with no worker. Nobody is notified of it. */
export function loggedOutcome(option: string, summary: string, by: string, at: string, path?: string): Doc<"outcome"> {
  return {
    schema: "keryx.outcome.v1",
    executed_option_id: option,
    result_summary: summary,
    result_delivery: "log_only",
    digest_category: null,
    changed_state: path ?? null,
    delivered_via: by,
    completed_at: at,
  };
}

/** Does what needs no worker, once, and completes the card. Undefined when it no longer waits. A failure records nothing. */
export function performDeed(
  inbox: Inbox,
  task: Task,
  perform: () => Promise<string>,
  commentsWith: (result: string) => NewComment[],
): Promise<string | undefined> {
  return inTurn(join(keryxFolder(inbox.ctx), "deeds.lock"), DEED_WAIT_MS, async () => {
    if (!WAITING.includes((await getRecord(inbox, task.id)).task.status)) return undefined;
    const result = oneLine(inbox.ctx.redact(await perform()), 500);
    // The cause is gone, so if it comes again it is a new card.
    const comments = [...commentsWith(result), ...commentsFor(inbox, task, { marker: CLEARED_MARKER })];
    await inbox.board.move(task.id, { from: WAITING, to: "done", comments, result });
    return result;
  });
}

/** Sends a refused, failed or crashed run back to the inbox. It runs again only if a person approves it again. */
export function flagForReview(
  inbox: Inbox,
  task: Task,
  reason: string,
  from: readonly Status[] = ["ready", "running"],
): Promise<boolean> {
  const comments = commentsFor(inbox, task, {
    marker: FLAG_MARKER,
    reason: storable(inbox, reason),
    flagged_at: stamp(inbox.ctx.now()),
  });
  return inbox.board.move(task.id, { from, to: "blocked", comments });
}

/** Why a card came back to the inbox, unless it has been approved since. */
export function flagOf(record: CardRecord): string | undefined {
  const flag = eventsOf(record, "marker").findLast(({ doc }) => doc.marker === FLAG_MARKER);
  return flag &&
    record.events.indexOf(flag) > record.events.findLastIndex((event) => isGrant(event) && !event.taken_back)
    ? String(flag.doc.reason)
    : undefined;
}
