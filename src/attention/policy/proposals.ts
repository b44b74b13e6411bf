import { Failure } from "../../system/failure.ts";
import { type Card, ruleSchema } from "../cards/schemas.ts";
import { sourceOf, stamp } from "../cards/vocabulary.ts";
import type { PolicyChange, Proposal, RuleDraft } from "./promotion.ts";

export interface ProposalSpec {
  collector: string;
  /** Without the policy version, which is added so that a finished proposal does not block the next. */
  key: string;
  optionId: string;
  rule: RuleDraft;
  target: Proposal["target_state"];
  /** Set when a scan of the policy made the proposal. */
  intent?: Proposal;
  evidence?: string;
}

function titleOf({ rule, target, intent }: ProposalSpec): string {
  if (target === "revoked") return `Revoke the rule for ${rule.class}`;
  if (intent?.kind === "demote") return `Put the rule for ${rule.class} back in shadow`;
  if (target === "shadow") return `Try a shadow rule for ${rule.class}`;
  return rule.disposition === "silent" ? `Let ${rule.class} run silently` : `Set ${rule.class} to ${rule.disposition}`;
}

function effectOf({ rule, target, collector }: ProposalSpec): string {
  const { max_blast_radius, min_reversibility, min_confidence } = rule.gate;
  const scope = `Rule ${rule.id} (${rule.disposition}) covers ${rule.class} from ${collector}, up to ${max_blast_radius} and ${min_reversibility}, at confidence ${min_confidence}.`;
  if (target === "revoked") return `${scope} Approving removes it.`;
  if (target === "shadow") return `${scope} In shadow it only notes what it would have done, and you are still asked.`;
  return `${scope} Approving makes it active${rule.disposition === "silent" ? ": such cards then run without asking you" : ""}.`;
}

export function proposalCard(spec: ProposalSpec, version: number, now: number): Card {
  const { collector, rule, target, intent } = spec;
  const state = target === "revoked" ? rule.state : target;
  const named = { collector, rule_id: rule.id, class: rule.class, state, disposition: rule.disposition };
  const refs: Card["source_refs"] = [
    { type: "policy-rule", ...named },
    {
      type: "policy-rule-data",
      ...named,
      result_delivery: rule.result_delivery ?? null,
      gate_max_blast_radius: rule.gate.max_blast_radius,
      gate_min_reversibility: rule.gate.min_reversibility,
      gate_min_confidence: rule.gate.min_confidence,
      source_card_id: null,
      scope_note: rule.scope_note,
    },
  ];
  if (intent) {
    const { band: _band, ...fields } = intent;
    refs.push({
      type: "policy-scan-intent",
      collector,
      ...fields,
      rule_id: intent.current_state === "none" ? "new" : rule.id,
    });
  }
  return {
    schema: "keryx.action_item.v2",
    source: sourceOf(collector),
    collector,
    class: `policy:rule-${target === "revoked" ? "revocation" : intent?.kind === "demote" ? "demotion" : "proposal"}`,
    external_id: spec.key.replace(/^keryx:/, ""),
    idempotency_key: `${spec.key}:v${version}`,
    origin_descriptor: `Policy of ${collector}, version ${version}`,
    title: titleOf(spec),
    summary: [effectOf(spec), spec.evidence].filter(Boolean).join(" "),
    urgency: "normal",
    source_refs: refs,
    options: [
      {
        id: spec.optionId,
        label: target === "revoked" ? "Revoke the rule" : `Make the rule ${target}`,
        execution_prompt: "Run `perseus keryx policy apply` with this card's id.",
        requires_input: false,
        reversibility: "reversible",
        blast_radius: "self",
        undo_prompt: "Propose the earlier rule again, or revoke this one.",
      },
    ],
    ui: { primary_option_id: spec.optionId, display_group: "Policy proposals" },
    created_at: stamp(now),
  };
}

/** What approving a proposal card changes, and in whose policy. */
export function changeIn(card: Card): PolicyChange & { collector: string; class: string } {
  const refOf = (type: string) => card.source_refs.find((ref) => ref.type === type);
  const ref = refOf("policy-rule-data") ?? refOf("policy-rule") ?? refOf("policy-scan-intent");
  if (ref && typeof ref.collector === "string" && /^keryx-[\w.:-]+$/.test(ref.collector)) {
    const about = { collector: ref.collector, class: String(ref.class) };
    if (card.class === "policy:rule-revocation" && typeof ref.rule_id === "string")
      return { ...about, revoke: ref.rule_id };
    const { data } = ruleSchema.safeParse({
      id: ref.rule_id,
      class: ref.class,
      gate: {
        max_blast_radius: ref.gate_max_blast_radius,
        min_reversibility: ref.gate_min_reversibility,
        min_confidence: ref.gate_min_confidence,
      },
      disposition: ref.disposition,
      ...(ref.result_delivery ? { result_delivery: ref.result_delivery } : {}),
      state: ref.state,
      approved_by: "nobody",
      approved_at: card.created_at,
      source_card_id: null,
      scope_note: ref.scope_note ?? null,
    });
    if (data) return { ...about, rule: data };
  }
  throw new Failure("the proposal does not carry a whole rule", {
    hint: "Dismiss it and run `perseus keryx policy scan`.",
  });
}
