import { WAITING } from "../../attention/board/board.ts";
import { approvalOf } from "../../attention/board/record.ts";
import { storeCard } from "../../attention/cards/create.ts";
import type { Card } from "../../attention/cards/schemas.ts";
import { commentsFor, getRecord, type Inbox, judge, listRecords, withInbox } from "../../attention/cards/store.ts";
import { GATE_CLASS, RUN_MARKER, stamp } from "../../attention/cards/vocabulary.ts";
import { withdrawCard } from "../../attention/cards/withdrawal.ts";
import { workspaceRef } from "../../attention/loop/scope.ts";
import type { Context } from "../../core/context.ts";
import { capLines, oneLine } from "../../text/markdown.ts";
import { sha256 } from "../../text/scalars.ts";
import type { Task } from "../tasks/store.ts";
import { agentOf, runResultOf } from "../tasks/task-keys.ts";
import type { RunPlaces } from "./store.ts";

const MAX_TITLE_LENGTH = 200;
const MAX_SUMMARY_LENGTH = 1000;
const MAX_DEPENDENCIES = 20;

export interface Gate {
  card: string;
  answer: "approved" | "refused" | "none";
  feedback?: string;
}

/** What a person is asked to approve. */
export interface GateRequest {
  task: Task;
  dependencies: readonly Task[];
  /** The dependencies' commits, by branch. */
  inputs: ReadonlyMap<string, string>;
  round: number;
}

/** What a run found of a dependency's work. Empty for one that no run did. */
function evidenceOf(task: Task): string {
  const { diff, check, review = "none" } = runResultOf(task);
  return diff ? `${task.id}: ${diff}. Check: ${check}. Review: ${review.replace(/\.$/, "")}.` : "";
}

/** The key covers the task's words and the commits that it builds on, so a change to either asks again. */
function gateCard({ task, dependencies, inputs, round }: GateRequest, site: RunPlaces, ctx: Context): Card {
  const shown = (text: string, length: number): string => oneLine(ctx.redact(text), length);
  const { repository, board } = site;
  const subject = [repository.commonDir, board, task.id, task.title, task.body, agentOf(task), [...inputs], round];
  const evidence = dependencies
    .map(evidenceOf)
    .filter(Boolean)
    .map((line) => shown(line, MAX_SUMMARY_LENGTH));
  const key = sha256(JSON.stringify([...subject, ...evidence])).slice(0, 32);
  const id = shown(task.id, MAX_TITLE_LENGTH);
  const builds = inputs.size > 0 ? `It builds on ${[...inputs.keys()].join(", ")}.\n\n` : "";
  const words = ctx.redact(builds + (task.body.trim() || task.title));
  return {
    schema: "keryx.action_item.v2",
    source: "agora",
    collector: "keryx-agora",
    class: GATE_CLASS,
    external_id: id,
    idempotency_key: `keryx:agora-gate:${key}`,
    origin_descriptor: `agora run in ${shown(ctx.workspace, MAX_TITLE_LENGTH)}`,
    title: shown(`Run ${task.id}: ${task.title}`, MAX_TITLE_LENGTH),
    summary: [
      words.length > MAX_SUMMARY_LENGTH ? oneLine(words, MAX_SUMMARY_LENGTH) : words,
      ...capLines(evidence, MAX_DEPENDENCIES, ""),
    ].join("\n\n"),
    urgency: "normal",
    source_refs: [{ type: "file", path: ctx.redact(task.path) }, workspaceRef(ctx)],
    options: [
      {
        id: "approve",
        label: "Let `agora run` start it",
        execution_prompt: "Do nothing. This card only records an approval.",
        requires_input: false,
        reversibility: "irreversible",
        blast_radius: "self",
      },
    ],
    ui: { primary_option_id: "approve" },
    created_at: stamp(ctx.now()),
  };
}

/** Approving a task's earlier card would do nothing, so it leaves the inbox. The first ref is the task's file. */
async function withdrawEarlier(inbox: Inbox, { source, source_refs }: Card, id: string): Promise<void> {
  for (const { task, card } of await listRecords(inbox, { source, statuses: WAITING }))
    if (task.id !== id && card?.class === GATE_CLASS && Bun.deepEquals(card.source_refs[0], source_refs[0]))
      await withdrawCard(inbox, task, `${id} replaces it`);
}

/** Makes the card when it is not there yet, and says what a person has answered. */
export function askGate(request: GateRequest, site: RunPlaces, ctx: Context): Promise<Gate> {
  return withInbox(ctx, async (inbox) => {
    const card = gateCard(request, site, ctx);
    const { id, created } = await storeCard(inbox, card, (await judge(inbox, card)).decision);
    if (created) await withdrawEarlier(inbox, card, id);
    const record = await getRecord(inbox, id);
    const approval = approvalOf(record);
    // Anyone can make a card under a key, so the one approved must also say what ours says.
    // The first release put the summary on one line.
    const isOurs =
      record.card?.class === GATE_CLASS &&
      record.card.title === card.title &&
      oneLine(record.card.summary) === oneLine(card.summary);
    const { status } = record.task;
    if (!isOurs || approval?.proof !== "sealed")
      return { card: id, answer: WAITING.includes(status) ? "none" : "refused" };
    // From here on the approval cannot be taken back.
    const comments = commentsFor(inbox, record.task, { marker: RUN_MARKER, started_at: stamp(ctx.now()) });
    if (!(await inbox.board.move(id, { from: [status], comments }))) return { card: id, answer: "none" };
    return { card: id, answer: "approved", feedback: approval.doc.user_feedback ?? undefined };
  });
}
