import * as z from "zod/mini";
import { BANDS, BLAST_RADII, DISPOSITIONS, REVERSIBILITIES, URGENCIES } from "./vocabulary.ts";

const text = z.string();
const shaped = (pattern: RegExp, message: string) => text.check(z.regex(pattern, message));
const str = text.check(z.minLength(1, "must not be empty"));
const maybeText = z.nullable(text);
const maybeStr = z.nullable(str);
const ts = shaped(
  /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[+-]\d\d:\d\d)$/,
  "must be a time such as 2027-03-08T09:15:00Z",
);
const slug = shaped(/^[A-Za-z0-9_.:-]+$/, "must be made of letters, digits and _ . : -");
const collector = shaped(/^keryx-[A-Za-z0-9_.:-]+$/, "must be keryx- followed by letters, digits or _ . : -");
const key = shaped(/^keryx:[^:]+:.+$/, "must have the form keryx:SOURCE:ITEM");
const scalar = z.union([text, z.number(), z.boolean(), z.null()], "must be text, a number, true, false or null");
const count = z.int().check(z.minimum(0, "must be 0 or more"));
const disposition = z.enum(DISPOSITIONS);
const delivery = z.enum(["digest", "push", "log_only"]);
const cadence = z.enum(["daily", "weekly"]);

const some = <T extends z.ZodMiniType>(item: T) => z.array(item).check(z.minLength(1, "must have at least one item"));
const distinct = <T extends z.ZodMiniType>(item: T) =>
  z.array(item).check(
    z.refine((items) => new Set(items).size === items.length, "must not repeat an item"),
    z.meta({ uniqueItems: true }),
  );

const option = z.strictObject({
  id: str,
  label: str,
  execution_prompt: str,
  requires_input: z.boolean(),
  reversibility: z.enum(REVERSIBILITIES),
  blast_radius: z.enum(BLAST_RADII),
  input_hint: z.optional(maybeText),
  delivery: z.optional(maybeStr),
  undo_prompt: z.optional(maybeStr),
  absolute_floor: z.optional(distinct(z.enum(["money", "destructive", "credential_gate"]))),
});

export const ruleSchema = z.strictObject({
  id: str,
  class: slug,
  gate: z.strictObject({
    max_blast_radius: z.enum(BLAST_RADII),
    min_reversibility: z.enum(REVERSIBILITIES),
    min_confidence: z.enum(BANDS),
  }),
  disposition,
  result_delivery: z.optional(delivery),
  state: z.enum(["shadow", "active"]),
  approved_by: str,
  approved_at: ts,
  source_card_id: maybeStr,
  scope_note: maybeStr,
});

/** By the name that `keryx schema` takes. A card's cross-field rules are in validate.ts. */
export const SCHEMAS = {
  "action-item": z.strictObject({
    schema: z.literal("keryx.action_item.v2"),
    source: str,
    collector,
    class: slug,
    external_id: str,
    idempotency_key: key,
    origin_descriptor: str,
    title: str,
    summary: str,
    urgency: z.enum(URGENCIES),
    source_refs: some(z.catchall(z.object({ type: str }), scalar)),
    options: some(option),
    effort: z.optional(z.enum(["minimal", "research", "complex"])),
    proposed_disposition: z.optional(disposition),
    result_delivery: z.optional(delivery),
    digest_cadence: z.optional(cadence),
    digest_category: z.optional(str),
    deadline: z.optional(z.nullable(ts)),
    risk: z.optional(maybeText),
    default_on_timeout: z.optional(
      z.nullable(
        z.strictObject({ action: z.enum(["execute_option", "dismiss"]), after: str, option_id: z.optional(str) }),
      ),
    ),
    ui: z.optional(z.strictObject({ primary_option_id: z.optional(str), display_group: z.optional(str) })),
    created_at: ts,
  }),
  "execution-decision": z.strictObject({
    schema: z.literal("keryx.execution_decision.v1"),
    selected_option_id: str,
    user_feedback: maybeText,
    approved_by: str,
    approved_via: str,
    approved_at: ts,
  }),
  "dismissal-decision": z.strictObject({
    schema: z.literal("keryx.dismissal_decision.v1"),
    dismissal_scope: z.literal("exact_item"),
    reason: maybeText,
    dismissed_external_id: str,
    dismissed_idempotency_key: str,
    dismissed_by: str,
    dismissed_via: str,
    dismissed_at: ts,
  }),
  "policy-decision": z.strictObject({
    schema: z.literal("keryx.policy_decision.v1"),
    selected_option_id: str,
    disposition,
    rule_id: maybeStr,
    reasons: some(str),
    approved_by: z.literal("keryx-policy"),
    approved_via: str,
    approved_at: ts,
  }),
  outcome: z.strictObject({
    schema: z.literal("keryx.outcome.v1"),
    executed_option_id: str,
    result_summary: str,
    result_delivery: delivery,
    digest_category: maybeStr,
    digest_cadence: z.optional(cadence),
    changed_state: maybeStr,
    delivered_via: maybeStr,
    digested: z.optional(z.boolean()),
    completed_at: ts,
  }),
  policy: z.strictObject({
    schema: z.literal("keryx.policy.v1"),
    collector,
    version: z.int().check(z.minimum(1, "must be 1 or more")),
    updated_at: ts,
    rules: z.array(ruleSchema),
    thresholds: z.strictObject({ spend_requires_approval_always: z.boolean() }),
    track_record: z.record(
      text,
      z.strictObject({
        approved: count,
        overridden: count,
        dismissed: count,
        regret: count,
        band: z.enum(BANDS),
        updated_at: ts,
      }),
    ),
  }),
  notification: z.strictObject({
    schema: z.literal("keryx.notification.v1"),
    channel: z.enum(["interrupt", "digest"]),
    target: str,
    sent_at: ts,
    dedupe_key: str,
  }),
  regret: z.strictObject({
    schema: z.literal("keryx.regret.v1"),
    kind: z.enum(["should_have_acted", "should_have_asked"]),
    note: maybeText,
    recorded_by: str,
    recorded_at: ts,
  }),
  "collector-state": z.strictObject({
    schema: z.literal("keryx.collector_state.v1"),
    source: str,
    committed_cursor: z.union([text, z.number(), z.null()], "must be text, a number or null"),
    last_success_at: z.nullable(ts),
    exact_dismissed_external_ids: distinct(str),
    executed_external_ids: z.optional(distinct(str)),
    diagnostic_metadata: z.optional(z.record(text, scalar)),
  }),
  correction: z.strictObject({
    schema: z.literal("keryx.correction.v1"),
    collector,
    class: slug,
    external_id: str,
    idempotency_key: key,
    kind: z.enum(["approval_feedback", "rejection_feedback", "silent_regret_feedback", "policy_rejection_feedback"]),
    note: str,
    recorded_by: str,
    recorded_via: str,
    recorded_at: ts,
  }),
};

export type SchemaName = keyof typeof SCHEMAS;
export type Doc<Name extends SchemaName> = z.infer<(typeof SCHEMAS)[Name]>;
export type Card = Doc<"action-item">;
export type Option = Card["options"][number];
export type Policy = Doc<"policy">;
export type Rule = Policy["rules"][number];

export function jsonSchema(name: SchemaName): object {
  return { ...z.toJSONSchema(SCHEMAS[name], { target: "draft-7" }), title: SCHEMAS[name].shape.schema.def.values[0] };
}
