import type { Context } from "../../core/context.ts";
import { DAY_MS, formatDay } from "../../text/time.ts";
import { WAITING } from "../board/board.ts";
import { type CardRecord, milliseconds, verdictOf } from "../board/record.ts";
import { type Inbox, thresholdsOf } from "../cards/store.ts";
import { type Disposition, isOwnClass } from "../cards/vocabulary.ts";
import type { Thresholds } from "../policy/confidence.ts";
import { computeMetrics, type Metrics } from "../policy/metrics.ts";
import { type PolicyView, showPolicy } from "../policy/policy.ts";
import { collectorsWithPolicy, readPolicy } from "../policy/policy-file.ts";
import { type Proposal, proposalsFor } from "../policy/promotion.ts";

export interface CollectorPolicy extends PolicyView {
  problem: string | null;
  /** What a scan would propose. */
  proposals: Proposal[];
  /** Proposals that are in the inbox already. */
  waiting: { id: string; title: string }[];
}

export interface Policies {
  ok: true;
  thresholds: Thresholds;
  collectors: CollectorPolicy[];
}

export interface Activity {
  ok: true;
  metrics: Metrics;
  days: ({ day: string } & Record<Disposition, number>)[];
}

export async function policies(inbox: Inbox): Promise<Policies> {
  const tasks = await inbox.board.list();
  const names = new Set([...collectorsWithPolicy(inbox.ctx), ...tasks.map((task) => task.created_by ?? "")]);
  const proposed = tasks.filter(
    ({ status, body }) => WAITING.includes(status) && body?.includes('"class":"policy:rule-'),
  );
  const collectors: CollectorPolicy[] = [];
  for (const name of [...names].filter((each) => /^keryx-[\w.:-]+$/.test(each)).sort()) {
    const view = await showPolicy(inbox, name);
    const tracks = Object.entries(view.track_record).filter(([each]) => !isOwnClass(each));
    const waiting = proposed.filter((task) => task.created_by === name).map(({ id, title }) => ({ id, title }));
    const problem = readPolicy(inbox.ctx, name).problem ?? null;
    if (tracks.length + view.rules.length + waiting.length === 0 && !problem) continue;
    const proposals = proposalsFor(view.rules, new Map(tracks));
    collectors.push({ ...view, track_record: Object.fromEntries(tracks), problem, proposals, waiting });
  }
  // What needs the person comes first, then what acts without them.
  const weight = ({ problem, waiting, proposals, rules }: CollectorPolicy): number =>
    problem || waiting.length + proposals.length > 0 ? 2 : Number(rules.length > 0);
  collectors.sort((a, b) => weight(b) - weight(a));
  return { ok: true, thresholds: thresholdsOf(inbox.ctx), collectors };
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
    review: 0,
    interrupt: 0,
  }));
  for (const record of records) {
    const day = days[(Date.parse(formatDay(milliseconds(record.task.created_at), zone)) - first) / DAY_MS];
    if (day) day[verdictOf(record)?.doc.disposition ?? "review"]++;
  }
  const from = first - zone.offsetMinutes(first) * 60_000;
  return { ok: true, metrics: computeMetrics(records, { from, to: now }), days };
}
