import type { Card, Rule } from "../cards/schemas.ts";
import { BANDS, type Band, isOwnClass, namesPerson, PERSON } from "../cards/vocabulary.ts";
import { decide } from "./disposition.ts";

export interface Proposal {
  class: string;
  kind: "promote" | "demote";
  band: Band;
  current_state: Rule["state"] | "none";
  target_state: Rule["state"] | "revoked";
  rule_id: string;
}

/** A rule before anyone has approved it. */
export type RuleDraft = Omit<Rule, "approved_by" | "approved_at" | "source_card_id">;

export type PolicyChange = { rule: RuleDraft } | { revoke: string };

const NEXT_STATE: Record<string, Proposal["target_state"] | undefined> = {
  "none trusted": "shadow",
  "shadow trusted": "active",
  "active warming": "shadow",
  "active cold": "revoked",
};

export function governingRule(rules: readonly Rule[], name: string): Rule | undefined {
  const own = rules.filter((rule) => rule.class === name);
  return own.find((rule) => rule.state === "active") ?? own[0];
}

export function newRule(name: string, rules: readonly Rule[]): RuleDraft {
  const stem = `r-${name.replace(/[^A-Za-z0-9]+/g, "-")}`;
  let id = stem;
  // `a:b` and `a.b` have one stem, and a rule replaces any other of its id.
  for (let count = 2; rules.some((rule) => rule.id === id); count++) id = `${stem}-${count}`;
  return {
    id,
    class: name,
    gate: { max_blast_radius: "self", min_reversibility: "reversible", min_confidence: "trusted" },
    disposition: "silent",
    result_delivery: "digest",
    state: "shadow",
    scope_note: null,
  };
}

/** What is known of one class. */
export interface Evidence {
  band: Band;
  /** The newest that a person has decided. */
  cards: readonly Card[];
}

/** Whether the rule, once active, would run any of the cards at that confidence. */
function wouldRunAny(draft: RuleDraft, cards: readonly Card[], band: Band): boolean {
  const rule: Rule = { approved_by: PERSON, approved_at: "", source_card_id: null, ...draft, state: "active" };
  return cards.some((card) => {
    const { disposition, rule_id } = decide(card, [rule], band);
    return disposition === "silent" && rule_id === rule.id;
  });
}

/** Why a silent rule does nothing today, if that is so. */
export function idleReason(rule: Rule, { band, cards }: Evidence): string | undefined {
  if (rule.disposition !== "silent") return undefined;
  if (!namesPerson(rule.approved_by)) return "no person approved it";
  if (cards.length > 0 && !wouldRunAny(rule, cards, "trusted"))
    return "it covers none of the cards that you have decided";
  const isEnough = (each: Band): boolean =>
    cards.length > 0
      ? wouldRunAny(rule, cards, each)
      : each !== "cold" && BANDS.indexOf(each) >= BANDS.indexOf(rule.gate.min_confidence);
  return isEnough(band) ? undefined : `it needs ${BANDS.find(isEnough)} confidence, and the class is ${band}`;
}

/** One step up or down for each class whose rule and band disagree. Confidence has no bearing on rules that are not silent. */
export function proposalsFor(rules: readonly Rule[], tracks: ReadonlyMap<string, Evidence>): Proposal[] {
  const classes = [...new Set([...tracks.keys(), ...rules.map((rule) => rule.class)])].sort();
  return classes.flatMap((name) => {
    const rule = governingRule(rules, name);
    const [band, state] = [tracks.get(name)?.band ?? "cold", rule?.state ?? "none"] as const;
    const target = NEXT_STATE[`${state} ${band}`];
    if (!target || isOwnClass(name) || (rule && rule.disposition !== "silent")) return [];
    const draft = rule ?? newRule(name, rules);
    if (state !== "active" && !wouldRunAny(draft, tracks.get(name)?.cards ?? [], band)) return [];
    return {
      class: name,
      kind: state === "active" ? "demote" : "promote",
      band,
      current_state: state,
      target_state: target,
      rule_id: draft.id,
    };
  });
}

/** Replaces the rule of the same id, else of the same class, else adds it. */
export function withRule(rules: readonly Rule[], rule: Rule): Rule[] {
  const sameId = rules.findIndex(({ id }) => id === rule.id);
  const index = sameId >= 0 ? sameId : rules.findIndex((other) => other.class === rule.class);
  return index >= 0 ? rules.with(index, rule) : [...rules, rule];
}
