// The proposals that a tick makes by itself. Unlike a scan that a person asks for, it must take no for an answer.
import { archivedAt, fateOf } from "../board/fate.ts";
import type { CardRecord } from "../board/record.ts";
import type { Created } from "../cards/create.ts";
import { getRecord, type Inbox } from "../cards/store.ts";
import type { TrackRecord } from "./confidence.ts";
import { collectorsAmong, scanPolicy } from "./policy.ts";
import type { Proposal } from "./promotion.ts";
import { isProposal } from "./void-proposals.ts";

/** Whether the person turned such a step down, or asked for the rule to go, since the class last started from cold. */
function rulesOut(record: CardRecord, { class: name, kind }: Proposal, track: TrackRecord | undefined): boolean {
  const { card } = record;
  const resetAt = Date.parse(track?.latest_reset?.at ?? "");
  if (!card?.source_refs.some((ref) => ref.class === name) || resetAt > archivedAt(record)) return false;
  const fate = fateOf(record);
  if (fate === "dismissed" || fate === "irrelevant") return kind === "promote" || card.class !== "policy:rule-proposal";
  // A revocation that a scan proposed follows a reset, and says nothing of the trust earned since.
  const isScanned = card.source_refs.some(({ type }) => type === "policy-scan-intent");
  return kind === "promote" && card.class === "policy:rule-revocation" && !isScanned;
}

/** The new cards. */
export async function proposeUnasked(inbox: Inbox): Promise<Created[]> {
  const tasks = await inbox.board.list();
  const made: Created[] = [];
  // On Hermes history is slow to read, and only a collector with a policy file is offered anything.
  for (const collector of collectorsAmong(inbox.board.kind === "hermes" ? [] : tasks, inbox)) {
    const earlier: CardRecord[] = [];
    for (const task of tasks)
      if (task.created_by === collector && isProposal(task)) earlier.push(await getRecord(inbox, task.id));
    const isWanted = (proposal: Proposal, track?: TrackRecord): boolean =>
      !earlier.some((record) => rulesOut(record, proposal, track));
    const { created = [] } = await scanPolicy(inbox, collector, false, isWanted);
    made.push(...created.filter((card) => card.created));
  }
  return made;
}
