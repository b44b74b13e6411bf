import type { Status } from "../board/board.ts";
import { isBelieved, verdictOf } from "../board/record.ts";
import { flagOf, mayRun, type Permission } from "../cards/runs.ts";
import type { Doc, Rule } from "../cards/schemas.ts";
import { getValidRecord, type Inbox, judge, trackRecordsOf } from "../cards/store.ts";
import type { TrackRecord } from "./confidence.ts";
import type { Decision } from "./disposition.ts";

export interface Explanation {
  task_id: string;
  title: string;
  status: Status;
  collector: string;
  class: string;
  /** What was decided when the card was made. */
  recorded: Doc<"policy-decision"> | null;
  /** What would be decided today. */
  current: Decision;
  rule: Rule | null;
  track_record: TrackRecord;
  may_run: Permission;
  flagged: string | null;
  /** Decisions on the card that carry no valid seal. */
  unbelieved: number;
}

export async function explainCard(inbox: Inbox, id: string): Promise<Explanation> {
  const record = await getValidRecord(inbox, id);
  const { task, card } = record;
  const { decision, track, rules } = await judge(inbox, card);
  const recorded = verdictOf(record)?.doc ?? null;
  return {
    task_id: id,
    title: task.title,
    status: task.status,
    collector: card.collector,
    class: card.class,
    recorded,
    current: decision,
    rule: rules.find((rule) => rule.id === (decision.rule_id ?? recorded?.rule_id)) ?? null,
    track_record: (await trackRecordsOf(inbox, card.collector)).get(card.class) ?? track,
    may_run: await mayRun(inbox, record),
    flagged: flagOf(record) ?? null,
    unbelieved: record.events.filter((event) => event.kind.endsWith("-decision") && !isBelieved(event)).length,
  };
}
