import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { Failure } from "../../system/failure.ts";
import { WAITING } from "../board/board.ts";
import { approvalOf, type CardRecord, eventsOf, optionOf, outcomeOf } from "../board/record.ts";
import { createCard } from "../cards/create.ts";
import { flagOf } from "../cards/runs.ts";
import { getRecord, type Inbox, withInbox } from "../cards/store.ts";
import { REPLACED_MARKER } from "../cards/vocabulary.ts";
import type { askCommand, resultCommand } from "./declarations.ts";
import { questionCard, wasAnswered } from "./questions.ts";
import { belongsHere } from "./scope.ts";
import { ASSISTANT_SOURCE } from "./store.ts";

/** The card, or the copy that has taken its place. */
async function currentRecord(inbox: Inbox, id: string): Promise<CardRecord> {
  const record = await getRecord(inbox, id);
  const copy = eventsOf(record, "marker").findLast(({ doc }) => doc.marker === REPLACED_MARKER);
  return copy?.proof === "sealed" ? currentRecord(inbox, String(copy.doc.task_id)) : record;
}

function stateOf(record: CardRecord): string {
  const { status } = record.task;
  if (WAITING.includes(status)) return "waiting";
  if (eventsOf(record, "dismissal-decision").length > 0) return "dismissed";
  if (wasAnswered(record)) return "answered";
  return outcomeOf(record) ? "done" : status === "ready" ? "approved" : status;
}

function resultReport(record: CardRecord, more: object = {}): Report {
  const state = stateOf(record);
  const approval = state === "waiting" ? undefined : approvalOf(record)?.doc;
  const facts = {
    id: record.task.id,
    state,
    choice: (record.card && optionOf(record.card, approval?.selected_option_id)?.label) ?? null,
    feedback: eventsOf(record, "dismissal-decision").at(-1)?.doc.reason ?? approval?.user_feedback ?? null,
    result: (state === "done" ? outcomeOf(record)?.result_summary : flagOf(record)) ?? null,
  };
  const lines = Object.entries(facts).flatMap(([name, value]) => (value === null ? [] : `${name}: ${value}`));
  return { data: { ...facts, status: record.task.status, ...more }, text: () => lines.join("\n") };
}

export function ask(question: ArgsOf<typeof askCommand>, ctx: Context): Promise<Report> {
  if ([question.title, ...question.choice].some((text) => text.trim() === ""))
    throw new Failure("the title or a choice is empty", { hint: "Give it some words.", exitCode: 2 });
  return withInbox(ctx, async (inbox) => {
    const { id, created, disposition } = await createCard(inbox, questionCard(question, ctx), { what: "the question" });
    if (created && disposition === "interrupt") await ctx.emit("interrupt-created");
    return resultReport(await currentRecord(inbox, id), { disposition, created });
  });
}

export async function result({ id }: ArgsOf<typeof resultCommand>, ctx: Context): Promise<Report> {
  const record = await withInbox(ctx, (inbox) => currentRecord(inbox, id));
  // An assistant may read only the cards that assistants made: the others may hold the person's mail.
  if (record.card?.source === ASSISTANT_SOURCE && belongsHere(record.card, ctx)) return resultReport(record);
  throw new Failure(`${id} was not asked by an assistant in this workspace`, {
    hint: "Give the id that asking returned.",
  });
}
