import { Failure } from "../../system/failure.ts";
import { plural } from "../../text/markdown.ts";
import { sha256 } from "../../text/scalars.ts";
import { fieldStart, WAITING } from "../board/board.ts";
import { approvalOf, eventsOf, isValid } from "../board/record.ts";
import { type Created, storeAfresh } from "../cards/create.ts";
import { loggedOutcome } from "../cards/runs.ts";
import type { Policy, Rule } from "../cards/schemas.ts";
import { commentsFor, decidedRecords, getValidRecord, type Inbox, thresholdsOf } from "../cards/store.ts";
import { APPLY_ACTOR, isOwnClass, PROPOSAL_CLASSES, sourceOf, stamp } from "../cards/vocabulary.ts";
import { CONFIDENCE_WINDOW, type TrackRecord, trackRecords } from "./confidence.ts";
import { decide, primaryOption } from "./disposition.ts";
import { changeRules, collectorNamed, collectorsWithPolicy, readPolicy } from "./policy-file.ts";
import {
  type Evidence,
  governingRule,
  idleReason,
  newRule,
  type Proposal,
  proposalsFor,
  withRule,
} from "./promotion.ts";
import { changeIn, type ProposalSpec, proposalCard } from "./proposals.ts";
import { refuseIfVoid, withdrawVoidProposals } from "./void-proposals.ts";

export interface PolicyView {
  collector: string;
  exists: boolean;
  path: string;
  version: number;
  rules: Rule[];
  track_record: Record<string, TrackRecord>;
  /** By rule id, why a rule does nothing today. */
  not_in_force: Record<string, string>;
  /** What a scan would propose. */
  proposals: Proposal[];
  /** Why the file counts for nothing. */
  problem: string | null;
}

export async function showPolicy(inbox: Inbox, name: string): Promise<PolicyView> {
  const collector = collectorNamed(name);
  const { exists, path, policy, problem = null } = readPolicy(inbox.ctx, collector);
  const { version, rules } = policy;
  const records = (await decidedRecords(inbox, collector))
    .filter(isValid)
    .filter(({ card }) => card.collector === collector && !isOwnClass(card.class));
  const tracks = trackRecords(records, collector, thresholdsOf(inbox.ctx));
  const byClass = Map.groupBy(records, ({ card }) => card.class);
  const evidenceFor = (each: string): Evidence => ({
    band: tracks.get(each)?.band ?? "cold",
    cards: (byClass.get(each) ?? []).slice(-CONFIDENCE_WINDOW).map(({ card }) => card),
  });
  const idle = rules.map((rule) => [rule.id, idleReason(rule, evidenceFor(rule.class))]).filter(([, reason]) => reason);
  // On Hermes a collector opts in by having a policy file. Nothing would ever make one for the embedded board.
  const mayPropose = !problem && (exists || inbox.board.kind === "embedded");
  const evidence = new Map([...tracks.keys()].map((each) => [each, evidenceFor(each)]));
  return {
    collector,
    exists,
    path,
    version,
    rules,
    track_record: Object.fromEntries(tracks),
    not_in_force: Object.fromEntries(idle),
    proposals: mayPropose ? proposalsFor(rules, evidence) : [],
    problem,
  };
}

async function propose(inbox: Inbox, spec: ProposalSpec): Promise<Created> {
  const fresh = proposalCard(spec, readPolicy(inbox.ctx, spec.collector).policy.version, inbox.ctx.now());
  // The same proposal may still wait under an earlier version of the policy.
  const containing = fieldStart("idempotency_key", `${spec.key}:v`);
  const [earlier] = await inbox.board.list({ statuses: WAITING, source: sourceOf(spec.collector), containing });
  const card = earlier
    ? { ...fresh, idempotency_key: (await getValidRecord(inbox, earlier.id)).card.idempotency_key }
    : fresh;
  return storeAfresh(inbox, card, decide(card, [], "cold"));
}

export interface Scan {
  collector: string;
  preview: boolean;
  policy_exists: boolean;
  proposals: Proposal[];
  created?: Created[];
}

function evidenceOf(track: TrackRecord | undefined): string {
  if (!track) return "You have decided no card of this class.";
  const since = track.latest_reset
    ? `Since a ${track.latest_reset.kind} on ${track.latest_reset.at.slice(0, 10)}`
    : "So far";
  return `${since}: ${plural(track.approved_since_reset, "approval")} and ${plural(track.overridden_since_reset, "override")}.`;
}

/** Makes no card of a proposal that `isWanted` turns down. */
export async function scanPolicy(
  inbox: Inbox,
  name: string,
  preview: boolean,
  isWanted: (proposal: Proposal, track: TrackRecord | undefined) => boolean = () => true,
): Promise<Scan> {
  const { collector, exists, rules, track_record, proposals } = await showPolicy(inbox, name);
  const tracks = new Map(Object.entries(track_record));
  const scan = { collector, preview, policy_exists: exists, proposals };
  if (preview) return scan;
  await withdrawVoidProposals(inbox, collector);
  const created: Created[] = [];
  for (const intent of proposals.filter((each) => isWanted(each, tracks.get(each.class)))) {
    created.push(
      await propose(inbox, {
        collector,
        key: `keryx:policy-scan:${collector}:${intent.class}:${intent.target_state}`,
        optionId: "apply_scan_proposal",
        rule: governingRule(rules, intent.class) ?? newRule(intent.class, rules),
        target: intent.target_state,
        intent,
        evidence: evidenceOf(tracks.get(intent.class)),
      }),
    );
  }
  return { ...scan, created };
}

/** Makes a card from the first rule of a policy document. */
export function proposeRule(inbox: Inbox, { collector, rules: [first] }: Policy): Promise<Created> {
  if (!first) throw new Failure("the policy has no rule to propose", { hint: "Add one to `rules`." });
  const rule = { ...first, scope_note: (first.scope_note && inbox.ctx.redactForStore(first.scope_note)) || null };
  // A changed rule is another proposal, or approving would apply the older wording.
  const wording = sha256(
    JSON.stringify([rule.class, rule.gate, rule.disposition, rule.state, rule.result_delivery, rule.scope_note]),
  ).slice(0, 8);
  return propose(inbox, {
    collector,
    key: `keryx:policy-proposal:${collector}:${rule.id}:${wording}`,
    optionId: "approve_rule",
    rule,
    target: rule.state,
  });
}

/** Makes a card; the rule goes when a person approves it. */
export function proposeRevocation(inbox: Inbox, name: string, ruleId: string): Promise<Created> {
  const collector = collectorNamed(name);
  const rule = readPolicy(inbox.ctx, collector).policy.rules.find(({ id }) => id === ruleId);
  if (!rule)
    throw new Failure(`${collector} has no rule "${ruleId}"`, {
      hint: `See \`perseus keryx policy show ${collector}\`.`,
    });
  return propose(inbox, {
    collector,
    key: `keryx:policy-revocation:${collector}:${ruleId}`,
    optionId: "revoke_rule",
    rule,
    target: "revoked",
  });
}

/** A rule in shadow does nothing, and can be made active again if the person turns the revocation down. */
export function stopRule({ ctx }: Inbox, name: string, ruleId: string): void {
  const isRunning = ({ id, state }: Rule): boolean => id === ruleId && state === "active";
  const collector = collectorNamed(name);
  if (!readPolicy(ctx, collector).policy.rules.some(isRunning)) return;
  changeRules(ctx, collector, (rules) => rules.map((rule) => (isRunning(rule) ? { ...rule, state: "shadow" } : rule)));
}

/** The collectors among these makers of cards, and those that have a policy. */
export function collectorsAmong(makers: Iterable<string>, { ctx }: Inbox): string[] {
  const names = new Set([...collectorsWithPolicy(ctx), ...makers]);
  return [...names].filter((each) => /^keryx-[\w.:-]+$/.test(each)).sort();
}

export interface Applied {
  task_id: string;
  collector: string;
  class: string;
  version: number;
  path: string;
  action: "applied" | "already-applied";
}

/** Applies an approved proposal, once. Safe to repeat after a kill. */
export async function applyProposal(inbox: Inbox, id: string): Promise<Applied> {
  const record = await getValidRecord(inbox, id);
  const { task, card } = record;
  if (!PROPOSAL_CLASSES.includes(card.class)) throw new Failure(`the card ${id} is not a policy proposal`);
  const change = changeIn(card);
  const about = { task_id: id, collector: change.collector, class: change.class };
  const wasApplied = eventsOf(record, "outcome").some(
    ({ doc, proof }) => proof !== "none" && doc.delivered_via === APPLY_ACTOR,
  );
  if (task.status === "done" || wasApplied) {
    const { policy, path } = readPolicy(inbox.ctx, change.collector);
    return { ...about, version: policy.version, path, action: "already-applied" };
  }
  const approval = approvalOf(record);
  const optionId = primaryOption(card).id;
  if (task.status === "archived") throw new Failure(`the proposal ${id} was dismissed or withdrawn`);
  if (approval?.proof !== "sealed" || approval.doc.selected_option_id !== optionId)
    throw new Failure(`no person has approved the proposal ${id}`, {
      hint: `Run \`perseus keryx execute ${id} --option ${optionId}\`.`,
    });
  await refuseIfVoid(inbox, record);
  const { approved_by, approved_at } = approval.doc;
  const { policy, path } = changeRules(inbox.ctx, change.collector, (rules) => {
    if ("revoke" in change) return rules.filter((rule) => rule.id !== change.revoke);
    return rules.some((rule) => rule.source_card_id === id)
      ? rules
      : withRule(rules, { ...change.rule, approved_by, approved_at, source_card_id: id });
  });
  await withdrawVoidProposals(inbox, change.collector, "revoke" in change ? about : undefined);
  const result = `${"revoke" in change ? `Revoked rule ${change.revoke}` : `Rule ${change.rule.id} is ${change.rule.state}`} (policy version ${policy.version})`;
  const comments = commentsFor(inbox, task, loggedOutcome(optionId, result, APPLY_ACTOR, stamp(inbox.ctx.now()), path));
  await inbox.board.move(id, { from: [...WAITING, "ready", "running"], to: "done", comments, result });
  return { ...about, version: policy.version, path, action: "applied" };
}
