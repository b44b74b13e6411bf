// Opens and reads the inbox. The files beside this one change it, one for each kind of change.

import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";
import { exists } from "../../system/files.ts";
import { oneLine } from "../../text/markdown.ts";
import { type Board, type Filter, mayBeDecision, type NewComment, type Task, type Thread } from "../board/board.ts";
import { EmbeddedBoard } from "../board/embedded-board.ts";
import { embeddedBoardPath, usesHermes } from "../board/places.ts";
import { type CardRecord, type CommentDocument, isValid, readRecord, type ValidRecord } from "../board/record.ts";
import { loadSeal, type Seal, sealed } from "../board/seal.ts";
import {
  CONFIDENCE_WINDOW,
  type Thresholds,
  type TrackRecord,
  trackRecord,
  trackRecords,
} from "../policy/confidence.ts";
import { type Decision, decide } from "../policy/disposition.ts";
import { readPolicy } from "../policy/policy-file.ts";
import { KERYX } from "../settings.ts";
import type { Card, Rule } from "./schemas.ts";
import { invalid } from "./validate.ts";

/** An open board, with the key that seals what is written on it. */
export interface Inbox {
  ctx: Context;
  board: Board;
  seal: Seal;
}

/** Whether the inbox has ever been used. */
export function hasBoard(ctx: Context): boolean {
  return usesHermes(ctx) || exists(embeddedBoardPath(ctx));
}

/** The caller closes it. */
export async function openBoard(ctx: Context): Promise<Board> {
  if (usesHermes(ctx)) return new (await import("../hermes/board.ts")).HermesBoard(ctx);
  return new EmbeddedBoard(embeddedBoardPath(ctx), () => ctx.now());
}

export async function withInbox<T>(ctx: Context, work: (inbox: Inbox) => Promise<T>): Promise<T> {
  const board = await openBoard(ctx);
  try {
    return await work({ ctx, board, seal: loadSeal(ctx) });
  } finally {
    board.close();
  }
}

/** In milliseconds. Only a Hermes board can hold history from before Perseus. */
export function legacyBefore({ board, seal }: Inbox): number {
  return board.kind === "hermes" ? seal.since * 1000 : Number.NEGATIVE_INFINITY;
}

export function recordOf(inbox: Inbox, thread: Thread): CardRecord {
  return readRecord(thread, inbox.seal, legacyBefore(inbox));
}

export async function listRecords(inbox: Inbox, filter?: Filter): Promise<CardRecord[]> {
  return (await inbox.board.threads(filter)).map((thread) => recordOf(inbox, thread));
}

export async function getRecord(inbox: Inbox, id: string): Promise<CardRecord> {
  const hint = "See `perseus keryx list`.";
  if (!/^\w[\w.:-]*$/.test(id)) throw new Failure(`"${oneLine(id, 80)}" is not a card id`, { hint, exitCode: 2 });
  const thread = await inbox.board.get(id);
  if (!thread) throw new Failure(`there is no card ${id}`, { hint, code: "ENOENT" });
  return recordOf(inbox, thread);
}

export async function getValidRecord(inbox: Inbox, id: string): Promise<ValidRecord> {
  const record = await getRecord(inbox, id);
  if (!isValid(record)) throw invalid(`the card ${id}`, record.problems);
  return record;
}

/** Documents as sealed comments for that card. Mask their text first. */
export function commentsFor(
  inbox: Inbox,
  task: Pick<Task, "id" | "body">,
  ...documents: CommentDocument[]
): NewComment[] {
  return documents.map((document) => sealed(inbox.seal, task, document));
}

export function thresholdsOf(ctx: Context): Thresholds {
  return {
    warmingApprovals: ctx.setting(KERYX.warmingApprovals),
    trustedApprovals: ctx.setting(KERYX.trustedApprovals),
    maxOverrideRate: ctx.setting(KERYX.maxOverrideRate),
  };
}

/** The cards that bear on a collector's confidence, with only their decisions. With `recent`, only that class is sure to be there. */
export async function decidedRecords(
  inbox: Inbox,
  collector: string,
  recent?: { class: string; limit: number },
): Promise<CardRecord[]> {
  // Checking a seal is most of the cost, so comments that cannot bear on confidence are dropped first.
  return (await inbox.board.history(collector, recent)).map(({ task, comments }) =>
    recordOf(inbox, { task, comments: comments.filter(({ body }) => mayBeDecision(body)) }),
  );
}

/** A collector's track record for each class of card. */
export async function trackRecordsOf(
  inbox: Inbox,
  collector: string,
  recent?: { class: string; limit: number },
): Promise<Map<string, TrackRecord>> {
  return trackRecords(await decidedRecords(inbox, collector, recent), collector, thresholdsOf(inbox.ctx));
}

/** One class's track record, from its newest decisions. */
export async function recentTrack(inbox: Inbox, collector: string, name: string): Promise<TrackRecord> {
  // More than the window is read, since some of those cards were decided by a timeout and do not count.
  const tracks = await trackRecordsOf(inbox, collector, { class: name, limit: CONFIDENCE_WINDOW * 1.5 });
  return tracks.get(name) ?? trackRecord([], thresholdsOf(inbox.ctx));
}

export interface Judgement {
  decision: Decision;
  track: TrackRecord;
  rules: Rule[];
}

/** The disposition that a card gets under today's policy and history. */
export async function judge(inbox: Inbox, card: Card): Promise<Judgement> {
  const { rules } = readPolicy(inbox.ctx, card.collector).policy;
  const track = await recentTrack(inbox, card.collector, card.class);
  return { decision: decide(card, rules, track.band), track, rules };
}
