import type { Context } from "../../core/context.ts";
import { DAY_MS, formatDay, MINUTE_MS } from "../../text/time.ts";
import { type Task, WAITING } from "../board/board.ts";
import { silentRunOf } from "../board/fate.ts";
import { type CardRecord, isChoice, milliseconds, verdictOf } from "../board/record.ts";
import { type Inbox, thresholdsOf } from "../cards/store.ts";
import type { Disposition } from "../cards/vocabulary.ts";
import type { Thresholds } from "../policy/confidence.ts";
import { computeMetrics, isMeasured, type Metrics } from "../policy/metrics.ts";
import { collectorsAmong, type PolicyView, showPolicy } from "../policy/policy.ts";
import { PROPOSALS } from "../policy/void-proposals.ts";

/** Every zone's midnight falls on a quarter of an hour, so the day is worked out once for each. */
const SLOT_MS = 15 * MINUTE_MS;

export interface CollectorPolicy extends PolicyView {
  /** Proposals that are in the inbox already. */
  waiting: { id: string; title: string }[];
}

export interface Policies {
  ok: true;
  thresholds: Thresholds;
  collectors: CollectorPolicy[];
}

/** `queued` cards may run silently, and have yet to. */
type Handling = Disposition | "queued";

export interface Activity {
  ok: true;
  metrics: Metrics;
  days: ({ day: string } & Record<Handling, number>)[];
}

export async function policies(inbox: Inbox): Promise<Policies> {
  const { board } = inbox;
  const proposed = await board.list({ ...PROPOSALS, statuses: WAITING });
  const makersOf = (tasks: Task[]): string[] => tasks.map((task) => task.created_by ?? "");
  const decided = (await board.lastDecisions?.())?.keys() ?? makersOf(await board.list());
  const collectors: CollectorPolicy[] = [];
  for (const name of collectorsAmong([...decided, ...makersOf(proposed)], inbox)) {
    const view = await showPolicy(inbox, name);
    const waiting = proposed.filter((task) => task.created_by === name).map(({ id, title }) => ({ id, title }));
    if (Object.keys(view.track_record).length + view.rules.length + waiting.length === 0 && !view.problem) continue;
    collectors.push({ ...view, waiting });
  }
  // What needs the person comes first, then what acts without them.
  const weight = ({ problem, waiting, proposals, rules }: CollectorPolicy): number =>
    problem || waiting.length + proposals.length > 0 ? 2 : Number(rules.length > 0);
  collectors.sort((a, b) => weight(b) - weight(a));
  return { ok: true, thresholds: thresholdsOf(inbox.ctx), collectors };
}

/** A card that was to be silent, and was stopped before it ran, waited for the person like any other. */
function handlingOf(record: CardRecord): Handling {
  const disposition = verdictOf(record)?.doc.disposition ?? "review";
  if (disposition !== "silent" || silentRunOf(record)) return disposition;
  return ["ready", "running"].includes(record.task.status) && !record.events.some(isChoice) ? "queued" : "review";
}

/** The metrics of the last `count` local days, and how each day's new cards were disposed of. */
export function activity(records: readonly CardRecord[], count: number, ctx: Context): Activity {
  const { zone } = ctx;
  const now = ctx.now();
  const today = Date.parse(formatDay(now, zone));
  const first = today - (count - 1) * DAY_MS;
  const days = Array.from({ length: count }, (_, index) => ({
    day: new Date(first + index * DAY_MS).toISOString().slice(0, 10),
    silent: 0,
    queued: 0,
    review: 0,
    interrupt: 0,
  }));
  const indexes = new Map<number, number>();
  const indexOf = (slot: number): number => (Date.parse(formatDay(slot * SLOT_MS, zone)) - first) / DAY_MS;
  for (const record of records) {
    const day = days[indexes.getOrInsertComputed(Math.floor(milliseconds(record.task.created_at) / SLOT_MS), indexOf)];
    if (day && isMeasured(record)) day[handlingOf(record)]++;
  }
  const from = first - zone.offsetMinutes(first) * MINUTE_MS;
  return { ok: true, metrics: computeMetrics(records, { from, to: now }), days };
}
