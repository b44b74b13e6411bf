import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { oneLine, plural } from "../../text/markdown.ts";
import { total, UNARCHIVED } from "../board/board.ts";
import { outcomeOf, verdictOf } from "../board/record.ts";
import type {
  createCommand,
  defaultResolveCommand,
  dismissCommand,
  executeCommand,
  listCommand,
  metricsCommand,
  regretCommand,
  showCommand,
} from "../feature.ts";
import { explainCard } from "../policy/explain.ts";
import { computeMetrics, parseWindow } from "../policy/metrics.ts";
import { cancelCard } from "./cancel.ts";
import { createCard } from "./create.ts";
import { resolveDefaults } from "./default-resolve.ts";
import { dismissCard, dismissCards } from "./dismiss.ts";
import { jsonReport, readDocument } from "./document-commands.ts";
import { executeCard } from "./execute.ts";
import { formatExplanation, formatMetrics, formatRecord } from "./format.ts";
import { markReviewed, recordRegret } from "./review.ts";
import { flagOf } from "./runs.ts";
import { getRecord, listRecords, withInbox } from "./store.ts";
import { undoCard } from "./undo.ts";

type IdArgs = ArgsOf<typeof showCommand>;

export async function create({ file }: ArgsOf<typeof createCommand>, ctx: Context): Promise<Report> {
  const { value, what } = readDocument(ctx, file);
  const card = await withInbox(ctx, (inbox) => createCard(inbox, value, { what }));
  if (card.created && card.disposition === "interrupt") await ctx.emit("interrupt-created");
  return jsonReport(card);
}

export async function autoExecute({ file }: ArgsOf<typeof createCommand>, ctx: Context): Promise<Report> {
  const { value, what } = readDocument(ctx, file);
  const card = await withInbox(ctx, (inbox) => createCard(inbox, value, { what, onlySilent: true }));
  // The key may have matched an existing card, which need not be silent.
  return { ...jsonReport(card), exitCode: card.disposition === "silent" ? 0 : 1 };
}

export function list({ status, source, limit }: ArgsOf<typeof listCommand>, ctx: Context): Promise<Report> {
  const statuses = status ? [status] : UNARCHIVED;
  return withInbox(ctx, async ({ board }) => {
    const tasks = limit === 0 ? [] : await board.list({ statuses, source, limit });
    const counts = tasks.length === limit ? await board.counts(source) : {};
    const older = total(counts, statuses) - tasks.length;
    if (older > 0) ctx.warn(`${plural(older, "older card")} left out. Raise --limit to see more.`);
    const lines = () =>
      tasks.map((task) => [task.id, task.status, oneLine(task.tenant ?? ""), oneLine(task.title)].join("\t"));
    return { data: tasks, text: () => lines().join("\n") };
  });
}

export async function show({ id }: IdArgs, ctx: Context): Promise<Report> {
  const record = await withInbox(ctx, (inbox) => getRecord(inbox, id));
  const { card, problems, events } = record;
  const { body: _body, ...task } = record.task;
  const data = {
    ...task,
    disposition: verdictOf(record)?.doc.disposition ?? null,
    flagged: flagOf(record) ?? null,
    action_item: card ?? null,
    errors: problems,
    outcome: outcomeOf(record) ?? null,
    events,
  };
  return { data, text: () => formatRecord(record, ctx.zone), exitCode: card ? 0 : 1 };
}

export async function explain({ id }: IdArgs, ctx: Context): Promise<Report> {
  const data = await withInbox(ctx, (inbox) => explainCard(inbox, id));
  return { data, text: () => formatExplanation(data) };
}

export async function execute(
  { id, option, feedback, dispatch }: ArgsOf<typeof executeCommand>,
  ctx: Context,
): Promise<Report> {
  return jsonReport(await withInbox(ctx, (inbox) => executeCard(inbox, id, option, feedback, dispatch)));
}

export function dismiss({ id: ids, reason, irrelevant }: ArgsOf<typeof dismissCommand>, ctx: Context): Promise<Report> {
  const [id = "", ...more] = ids;
  return withInbox(ctx, async (inbox) =>
    jsonReport(
      await (more.length > 0
        ? dismissCards(inbox, ids, reason, irrelevant)
        : dismissCard(inbox, id, reason, irrelevant)),
    ),
  );
}

export async function cancel({ id }: IdArgs, ctx: Context): Promise<Report> {
  return jsonReport(await withInbox(ctx, (inbox) => cancelCard(inbox, id)));
}

export async function reviewed({ id }: IdArgs, ctx: Context): Promise<Report> {
  return jsonReport(await withInbox(ctx, (inbox) => markReviewed(inbox, id)));
}

export async function undo({ id }: IdArgs, ctx: Context): Promise<Report> {
  return jsonReport(await withInbox(ctx, (inbox) => undoCard(inbox, id)));
}

export async function regret({ id, kind, note }: ArgsOf<typeof regretCommand>, ctx: Context): Promise<Report> {
  return jsonReport(await withInbox(ctx, (inbox) => recordRegret(inbox, id, kind, note)));
}

export async function defaultResolve({ preview }: ArgsOf<typeof defaultResolveCommand>, ctx: Context): Promise<Report> {
  return jsonReport(await withInbox(ctx, (inbox) => resolveDefaults(inbox, preview)));
}

export async function metrics(args: ArgsOf<typeof metricsCommand>, ctx: Context): Promise<Report> {
  const window = parseWindow(args.window, ctx.now());
  const data = computeMetrics(await withInbox(ctx, listRecords), window);
  return { data, text: () => formatMetrics(data) };
}
