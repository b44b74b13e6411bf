// A proposal rests on a rule and a track record, and either may change while it waits.
import { Failure } from "../../system/failure.ts";
import { fieldStart, WAITING } from "../board/board.ts";
import { isValid, type ValidRecord } from "../board/record.ts";
import { type Inbox, listRecords, recentTrack } from "../cards/store.ts";
import { PROPOSAL_CLASSES, sourceOf } from "../cards/vocabulary.ts";
import { withdrawCard } from "../cards/withdrawal.ts";
import { readPolicy } from "./policy-file.ts";
import { governingRule } from "./promotion.ts";
import { changeIn } from "./proposals.ts";

/** A filter for the board. */
export const PROPOSALS = { containing: fieldStart("class", "policy:rule-") };

/** Removing a rule is never void, since a person can always stop automation. */
async function voidReason(inbox: Inbox, { task, card }: ValidRecord): Promise<string | undefined> {
  const change = changeIn(card);
  const intent = card.source_refs.find(({ type }) => type === "policy-scan-intent");
  const { policy, problem } = readPolicy(inbox.ctx, change.collector);
  const isApplied = policy.rules.some((rule) => rule.source_card_id === task.id);
  if ("revoke" in change || !intent || problem || isApplied) return undefined;
  const state = governingRule(policy.rules, change.class)?.state ?? "none";
  if (state !== intent.current_state)
    return `the rule for ${change.class} ${state === "none" ? "was revoked" : `is ${state} by now`}`;
  const { band } = await recentTrack(inbox, change.collector, change.class);
  return intent.kind === "promote" && band !== "trusted" ? `${change.class} is no longer trusted` : undefined;
}

/** Also throws for a proposal that carries no whole rule. */
export async function refuseIfVoid(inbox: Inbox, record: ValidRecord): Promise<void> {
  const reason = await voidReason(inbox, record);
  if (!reason) return;
  await withdrawCard(inbox, record.task, reason);
  throw new Failure(`the proposal ${record.task.id} is withdrawn: ${reason}`, {
    hint: `\`perseus keryx policy scan ${record.card.collector}\` proposes what holds today.`,
  });
}

/** Call it when a rule or a track record has changed. A revocation voids every other proposal for its class. */
export async function withdrawVoidProposals(
  inbox: Inbox,
  collector: string,
  revocation?: { task_id: string; class: string },
): Promise<void> {
  for (const record of await listRecords(inbox, { ...PROPOSALS, statuses: WAITING, source: sourceOf(collector) })) {
    const { task } = record;
    if (!isValid(record) || !PROPOSAL_CLASSES.includes(record.card.class) || task.id === revocation?.task_id) continue;
    const isRevoked = revocation && record.card.source_refs.some((ref) => ref.class === revocation.class);
    // A proposal that cannot be read says why when it is approved, and must not fail another card's decision.
    const reason = isRevoked
      ? `the rule for ${revocation.class} was revoked`
      : await voidReason(inbox, record).catch(() => undefined);
    if (reason) await withdrawCard(inbox, task, reason);
  }
}
