import type { Card, Option, Rule } from "../cards/schemas.ts";
import {
  BANDS,
  type Band,
  BLAST_RADII,
  type Disposition,
  isOwnClass,
  namesPerson,
  REVERSIBILITIES,
} from "../cards/vocabulary.ts";

export interface Decision {
  disposition: Disposition;
  option_id: string;
  tier: 1 | 2 | 3 | 4 | 5;
  result_delivery: NonNullable<Card["result_delivery"]>;
  reasons: string[];
  rule_id: string | null;
  /** A shadow rule would have made it silent. */
  shadow: boolean;
  requires_monitor: boolean;
}

interface ReasonedDisposition {
  disposition: Disposition;
  reason: string;
  rule?: Rule;
  monitor?: boolean;
}

const SILENT_TIERS = { log_only: 1, digest: 2, push: 4 } as const;

export function primaryOption(card: Card): Option {
  return card.options.find(({ id }) => id === card.ui?.primary_option_id) ?? (card.options[0] as Option);
}

/** Why an option can run only when a person picks it, if that is so. */
export function needsPerson(option: Option): string | undefined {
  if (option.absolute_floor?.length) return `the option has the floor ${option.absolute_floor.join(", ")}`;
  if (option.reversibility === "irreversible") return "the option is irreversible";
  return option.requires_input ? "the option needs input" : undefined;
}

function covers({ gate, ...rule }: Rule, card: Card, option: Option): boolean {
  return (
    rule.class === card.class &&
    BLAST_RADII.indexOf(option.blast_radius) <= BLAST_RADII.indexOf(gate.max_blast_radius) &&
    REVERSIBILITIES.indexOf(option.reversibility) <= REVERSIBILITIES.indexOf(gate.min_reversibility)
  );
}

function bandNeeded(rule: Rule, option: Option): Band {
  const isMild = option.blast_radius === "self" && option.reversibility === "reversible";
  return isMild && rule.gate.min_confidence !== "trusted" ? "warming" : "trusted";
}

function derive(card: Card, option: Option, rules: readonly Rule[], band: Band): ReasonedDisposition {
  const review = (reason: string, monitor = false): ReasonedDisposition => ({ disposition: "review", reason, monitor });
  const isPressing = card.urgency === "soon" || card.urgency === "urgent";
  const obstacle = needsPerson(option);
  const readOnly = option.reversibility === "read_only";
  const external = option.blast_radius === "external";
  if (isOwnClass(card.class)) return review("only a person decides on rules, corrections and the start of a task");
  if (option.absolute_floor?.length)
    return { disposition: isPressing ? "interrupt" : "review", reason: `${obstacle}, and urgency is ${card.urgency}` };
  if (isPressing && (external || readOnly))
    return {
      disposition: "interrupt",
      reason: `urgency is ${card.urgency} and the option is ${external ? "external" : "read-only"}`,
    };
  const covering = rules.filter((rule) => covers(rule, card, option));
  const alarm = covering.find((rule) => rule.disposition === "interrupt");
  if (alarm?.state === "active")
    return { disposition: "interrupt", reason: `rule ${alarm.id} interrupts for this class`, rule: alarm };
  if (readOnly && !obstacle) return { disposition: "silent", reason: "the option is read-only" };

  const monitor = band === "cold" && (external || !(readOnly || option.reversibility === "reversible"));
  const rule = covering.find((candidate) => candidate.disposition === "silent");
  if (obstacle || !rule) return review(obstacle ?? `no rule covers the option, and confidence is ${band}`, monitor);
  if (!namesPerson(rule.approved_by)) return review(`no person approved rule ${rule.id}`, monitor);
  if (card.collector !== `keryx-${card.source}`) return review("the collector is not that of the source", monitor);
  const needed = bandNeeded(rule, option);
  if (BANDS.indexOf(band) < BANDS.indexOf(needed))
    return review(`rule ${rule.id} needs ${needed} confidence, and it is ${band}`, monitor);
  return {
    disposition: rule.state === "active" ? "silent" : "review",
    reason: `${rule.state} rule ${rule.id} covers the option, and confidence is ${band}`,
    rule,
  };
}

/** What happens to a card, given its collector's rules and the confidence in its class. */
export function decide(card: Card, rules: readonly Rule[], band: Band): Decision {
  const option = primaryOption(card);
  const found = derive(card, option, rules, band);
  const proposed = card.proposed_disposition;
  // A card's `proposed_disposition` can only send it to review. It never makes a card silent or an interrupt.
  const isLowered = proposed !== undefined && proposed !== found.disposition && found.disposition !== "review";
  const disposition = isLowered ? "review" : found.disposition;
  const delivery =
    card.result_delivery ?? (found.rule?.disposition === "silent" ? found.rule.result_delivery : undefined) ?? "digest";
  const tiers = { silent: SILENT_TIERS[delivery], review: 3, interrupt: card.urgency === "urgent" ? 5 : 4 } as const;
  return {
    disposition,
    option_id: option.id,
    tier: tiers[disposition],
    result_delivery: delivery,
    reasons: [
      found.reason,
      ...(isLowered ? [`the card proposed ${proposed}, which lowers ${found.disposition} to review`] : []),
    ],
    rule_id: found.rule?.id ?? null,
    shadow: found.rule?.state === "shadow" && (proposed ?? "silent") === "silent",
    requires_monitor: found.monitor ?? false,
  };
}
