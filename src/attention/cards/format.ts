import { capLines, oneLine, plural } from "../../text/markdown.ts";
import { formatMinute, type Zone } from "../../text/time.ts";
import { type CardEvent, type CardRecord, isBelieved, milliseconds } from "../board/record.ts";
import type { TrackRecord } from "../policy/confidence.ts";
import { primaryOption } from "../policy/disposition.ts";
import type { Explanation } from "../policy/explain.ts";
import type { Metrics } from "../policy/metrics.ts";
import type { PolicyView, Scan } from "../policy/policy.ts";
import { describeDefault } from "./pushes.ts";
import type { Card, Option, Rule } from "./schemas.ts";
import { problemLines } from "./validate.ts";
import { IRRELEVANT_VIA, trueReversibility } from "./vocabulary.ts";

const MAX_LINES = 200;

/** Each value is one line, so card text cannot pose as another field. Empty ones are left out. */
function labelled(fields: Record<string, string | number | null | undefined>): string[] {
  return Object.entries(fields).flatMap(([label, value]) =>
    (value ?? "") === "" ? [] : `${label}: ${oneLine(String(value))}`,
  );
}

function section(heading: string, lines: readonly string[]): string[] {
  return lines.length === 0 ? [] : ["", `${heading}:`, ...capLines(lines, MAX_LINES, "").map((line) => `  ${line}`)];
}

function optionLines(card: Card, option: Option): string[] {
  const traits = [
    option === primaryOption(card) && "recommended",
    trueReversibility(option),
    option.blast_radius,
    ...(option.absolute_floor ?? []).map((floor) => `floor ${floor}`),
    option.requires_input && "needs input",
  ];
  const undo = trueReversibility(option) === "irreversible" ? null : option.undo_prompt;
  const details = labelled({ runs: option.execution_prompt, input: option.input_hint, undo });
  return [
    oneLine(`${option.id}: ${option.label} (${traits.filter(Boolean).join(", ")})`),
    ...details.map((line) => `  ${line}`),
  ];
}

function describeEvent({ kind, doc }: CardEvent): string {
  switch (kind) {
    case "policy-decision":
      return `${doc.disposition}: ${doc.reasons.join("; ")}`;
    case "execution-decision":
      return `${doc.approved_by} approved ${doc.selected_option_id}`;
    case "dismissal-decision":
      return `${doc.dismissed_by} dismissed it${doc.dismissed_via === IRRELEVANT_VIA ? " as no longer relevant" : ""}`;
    case "outcome":
      return `outcome: ${doc.result_summary}`;
    case "correction":
      return `note: ${doc.note}`;
    case "regret":
      return `regret: ${doc.kind}`;
    case "notification":
      return `sent as ${doc.channel}`;
    case "marker":
      return `${doc.marker.replace("keryx:", "")}${typeof doc.reason === "string" ? `: ${doc.reason}` : ""}`;
  }
}

export function formatRecord({ task, card, problems, events }: CardRecord, zone: Zone): string {
  return [
    ...labelled({
      id: task.id,
      title: task.title,
      status: task.status,
      source: task.tenant,
      body: card ? `valid ${card.schema}` : "invalid",
      class: card?.class,
      urgency: card?.urgency,
      deadline: card?.deadline,
      origin: card?.origin_descriptor,
      summary: card?.summary,
      risk: card?.risk,
      "if unanswered": card?.default_on_timeout && describeDefault(card, milliseconds(task.created_at)),
    }),
    ...section("errors", problemLines(problems)),
    ...section("options", card?.options.flatMap((option) => optionLines(card, option)) ?? []),
    ...section(
      "history",
      events.map(
        (event) =>
          `${formatMinute(event.at, zone)} ${isBelieved(event) ? "" : "(not sealed, ignored) "}${oneLine(describeEvent(event))}${event.taken_back ? " (taken back)" : ""}`,
      ),
    ),
  ].join("\n");
}

function describeRule({ id, gate, ...rule }: Rule): string {
  const scope = `${rule.class} up to ${gate.max_blast_radius} and ${gate.min_reversibility} when ${gate.min_confidence}`;
  return oneLine(
    `${id}: ${rule.state}, ${rule.disposition} for ${scope}; approved by ${rule.approved_by} on ${rule.approved_at.slice(0, 10)}`,
  );
}

function describeTrack({ band, latest_reset: reset, ...track }: TrackRecord): string {
  const counts = `${plural(track.approved_since_reset, "approval")} and ${plural(track.overridden_since_reset, "override")}`;
  const since = reset ? ` since a ${reset.kind} on ${reset.at.slice(0, 10)}` : "";
  return `${band}, ${counts}${since}${track.short_of_trust ? `; not trusted, because ${track.short_of_trust}` : ""}`;
}

export function formatExplanation({ recorded, current, may_run: run, ...about }: Explanation): string {
  const [then, now] = [recorded, current].map((each) => each && `${each.disposition}: ${each.reasons.join("; ")}`);
  return labelled({
    card: `${about.task_id} ${about.title}`,
    scope: `${about.collector} ${about.class}`,
    decided: then ?? "no sealed record",
    today: now === then ? "the same" : now,
    rule: about.rule ? describeRule(about.rule) : "none",
    confidence: describeTrack(about.track_record),
    flagged: about.flagged,
    ignored: about.unbelieved > 0 ? `${plural(about.unbelieved, "decision")} without a valid seal` : null,
    "may run": run.allowed ? `${run.option.id}, allowed by ${run.by}` : `nothing: ${run.reason}`,
  }).join("\n");
}

export function formatPolicy({
  collector,
  exists,
  path,
  version,
  rules,
  track_record,
  not_in_force,
}: PolicyView): string {
  const idle = new Map(Object.entries(not_in_force));
  return [
    exists
      ? `${collector}: version ${version}, ${plural(rules.length, "rule")}, in ${path}`
      : `${collector} has no policy yet.`,
    ...section(
      "rules",
      rules.map((rule) => describeRule(rule) + (idle.has(rule.id) ? `; not in force: ${idle.get(rule.id)}` : "")),
    ),
    ...section(
      "track record",
      Object.entries(track_record).map(([name, track]) => `${name}: ${describeTrack(track)}`),
    ),
  ].join("\n");
}

export function formatScan({ collector, proposals, created }: Scan): string {
  const lines = proposals.map((proposal, index) => {
    const card = created?.[index];
    const next =
      card?.status === "blocked"
        ? `approve with \`perseus keryx execute ${card.id} --option apply_scan_proposal\``
        : card && `${card.id} is ${card.status}`;
    return `${proposal.kind} ${proposal.class} (${proposal.band}) from ${proposal.current_state} to ${proposal.target_state}${next ? `: ${next}` : ""}`;
  });
  return capLines(lines, MAX_LINES, "").join("\n") || `Nothing to propose for ${collector}.`;
}

export function formatMetrics({ window, counts, escalationRegret: regret, ...rates }: Metrics): string {
  const percent = (rate: number | null, what: string): string =>
    rate === null ? "" : ` (${Math.round(rate * 100)}% ${what})`;
  return labelled({
    window: window.from ? `${window.from} to ${window.to}` : "all time",
    cards: counts.tasks,
    silent: `${counts.silentExecutions}${percent(rates.autonomousSafeCompletionRate, "done without regret")}`,
    shadow: `${counts.shadowWouldHave}${percent(rates.shadowAgreementRate, "agreed with you")}`,
    interrupts: counts.interrupts,
    approvals: counts.humanApprovals,
    overrides: `${counts.overrides}${percent(rates.overrideRate, "of your picks")}`,
    dismissals: counts.dismissals,
    outcomes: counts.outcomes,
    regrets: `${counts.regrets} (${regret.should_have_asked} should have asked, ${regret.should_have_acted} should have acted)`,
  }).join("\n");
}
