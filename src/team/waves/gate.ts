import { WAITING } from "../../attention/board/board.ts";
import { approvalOf } from "../../attention/board/record.ts";
import { storeCard } from "../../attention/cards/create.ts";
import type { Card } from "../../attention/cards/schemas.ts";
import { getRecord, judge, withInbox } from "../../attention/cards/store.ts";
import { GATE_CLASS, stamp } from "../../attention/cards/vocabulary.ts";
import type { Context } from "../../core/context.ts";
import { oneLine } from "../../text/markdown.ts";
import { sha256 } from "../../text/scalars.ts";
import type { Task } from "../tasks/store.ts";
import type { RunPlaces } from "./store.ts";
import { agentOf } from "./task-keys.ts";

const MAX_TITLE_LENGTH = 200;
const MAX_SUMMARY_LENGTH = 1000;

export interface Gate {
  card: string;
  answer: "approved" | "refused" | "none";
  feedback?: string;
}

/** The key covers the task's words and the commits that it builds on, so a change to either asks again. */
function gateCard(task: Task, inputs: ReadonlyMap<string, string>, round: number, site: RunPlaces, ctx: Context): Card {
  const shown = (text: string, length: number): string => oneLine(ctx.redact(text), length);
  const { repository, board } = site;
  const subject = [repository.commonDir, board, task.id, task.title, task.body, agentOf(task), [...inputs], round];
  const id = shown(task.id, MAX_TITLE_LENGTH);
  const builds = inputs.size > 0 ? `It builds on ${[...inputs.keys()].join(", ")}. ` : "";
  return {
    schema: "keryx.action_item.v2",
    source: "agora",
    collector: "keryx-agora",
    class: GATE_CLASS,
    external_id: id,
    idempotency_key: `keryx:agora-gate:${sha256(JSON.stringify(subject)).slice(0, 32)}`,
    origin_descriptor: `agora run in ${shown(ctx.workspace, MAX_TITLE_LENGTH)}`,
    title: shown(`Run ${task.id}: ${task.title}`, MAX_TITLE_LENGTH),
    summary: shown(`${builds}${task.body.trim() || task.title}`, MAX_SUMMARY_LENGTH),
    urgency: "normal",
    source_refs: [{ type: "file", path: ctx.redact(task.path) }],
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

/** Makes the card when it is not there yet, and says what a person has answered. */
export function askGate(
  task: Task,
  inputs: ReadonlyMap<string, string>,
  round: number,
  site: RunPlaces,
  ctx: Context,
): Promise<Gate> {
  return withInbox(ctx, async (inbox) => {
    const card = gateCard(task, inputs, round, site, ctx);
    const { id } = await storeCard(inbox, card, (await judge(inbox, card)).decision);
    const record = await getRecord(inbox, id);
    const approval = approvalOf(record);
    // Anyone can make a card under a key, so the one approved must also say what ours says.
    const isOurs =
      record.card?.class === GATE_CLASS && record.card.title === card.title && record.card.summary === card.summary;
    if (isOurs && approval?.proof === "sealed")
      return { card: id, answer: "approved", feedback: approval.doc.user_feedback ?? undefined };
    return { card: id, answer: WAITING.includes(record.task.status) ? "none" : "refused" };
  });
}
