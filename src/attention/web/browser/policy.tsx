import type { Created } from "../../cards/create.ts";
import type { Acted } from "../../cards/decisions.ts";
import type { Rule } from "../../cards/schemas.ts";
import type { Thresholds, TrackRecord } from "../../policy/confidence.ts";
import type { Scan } from "../../policy/policy.ts";
import type { CollectorPolicy, Policies } from "../overviews.ts";
import { call, useLoaded } from "./api.ts";
import { Action, Badges, Empty, Pending, When } from "./parts.tsx";
import { type Notice, useShell } from "./shell.ts";
import { BAND_TONES, capital, type Label, plural, sentence } from "./words.ts";

const STEPS = { shadow: "put in shadow", active: "made silent", revoked: "revoked" };

const NOT_OFFERED =
  "No rule is offered. One is offered only for cards that affect just you, can be undone and do not ask for review.";

function ruleLabel({ state, disposition }: Rule): Label {
  return state === "shadow" ? ["Shadow rule", "warn"] : [`${capital(disposition)} rule`, "accent"];
}

function Track({ track, thresholds }: { track: TrackRecord | undefined; thresholds: Thresholds }) {
  if (!track) return <small>You have decided no card of this class.</small>;
  const { approved, overridden, dismissed, regret, approved_since_reset, latest_reset } = track;
  const counts = Object.entries({ approved, overridden, dismissed, regretted: regret }).filter(
    ([, count]) => count > 0,
  );
  return (
    <div>
      <progress
        class={BAND_TONES[track.band]}
        value={approved_since_reset}
        max={thresholds.trustedApprovals}
        aria-label="Approvals towards trusted"
      />
      <small>{counts.map(([verb, count]) => `${count} ${verb}`).join(" · ") || "No decision of yours yet"}</small>
      {track.short_of_trust && <small>Not trusted yet: {track.short_of_trust}.</small>}
      {latest_reset && (
        <small>
          {plural(approved_since_reset, "approval")} since a {latest_reset.kind} <When time={latest_reset.at} />
        </small>
      )}
    </div>
  );
}

function Collector({ policy, thresholds }: { policy: CollectorPolicy; thresholds: Thresholds }) {
  const { ask, send } = useShell();
  const { collector, rules, proposals, waiting } = policy;
  const tracks = new Map(Object.entries(policy.track_record));
  const classes = [...new Set([...tracks.keys(), ...rules.map((rule) => rule.class)])].sort();
  const idle = new Map(Object.entries(policy.not_in_force));
  const propose = (): void =>
    send(async () => {
      const [card] = (await call<Scan>(`policy/${collector}/scan`, { preview: false })).created ?? [];
      if (!card) return { text: "There is nothing to propose any more" };
      location.assign(`#/card/${card.id}`);
    });
  // A rule changes only through a card, so the answer to the question approves that card.
  const revoke = async (rule: Rule): Promise<Notice> => {
    const { id } = await call<Created>(`policy/${collector}/revoke`, { rule_id: rule.id });
    const { action } = await call<Acted>(`tasks/${id}/execute`, { option_id: "revoke_rule" });
    if (action === "applied") return { text: `The rule for ${rule.class} is revoked`, card: id };
    return { text: "The rule is not revoked yet. Its card says why", card: id, isError: true };
  };
  const askToRevoke = (rule: Rule): void =>
    ask({
      title: `Revoke the rule for ${rule.class}?`,
      lines: ["It stops at once, and cards that it has queued go back to the inbox instead of running."],
      confirm: "Yes, revoke",
      onConfirm: () => send(() => revoke(rule)),
    });
  return (
    <section class="card">
      <header>
        <h3>{collector}</h3>
        {policy.exists && <span class="muted">version {policy.version}</span>}
      </header>
      {policy.problem && <p class="warning">{sentence(policy.problem)} No rule counts until it is corrected.</p>}
      {waiting.map(({ id, title }) => (
        <p key={id} class="stakes">
          Waiting for you: <a href={`#/card/${id}`}>{title}</a>
        </p>
      ))}
      {waiting.length === 0 && proposals.length > 0 && (
        <p class="stakes offer">
          <span>
            {proposals.map((each) => `The rule for ${each.class} can be ${STEPS[each.target_state]}.`).join(" ")}
          </span>
          <Action tone="primary" run={propose}>
            See the proposal
          </Action>
        </p>
      )}
      <ul class="rows classes">
        {classes.map((name) => {
          const band = tracks.get(name)?.band ?? "cold";
          const own = rules.filter((rule) => rule.class === name);
          return (
            <li key={name}>
              <div>
                <strong>{name}</strong> <Badges labels={[[capital(band), BAND_TONES[band]]]} />
              </div>
              <Track track={tracks.get(name)} thresholds={thresholds} />
              <div>
                {own.length === 0 && (
                  <small>
                    {band === "trusted" && !proposals.some((each) => each.class === name) ? NOT_OFFERED : "No rule"}
                  </small>
                )}
                {own.map((rule) => (
                  <div key={rule.id} class="offer">
                    <div>
                      <Badges labels={[ruleLabel(rule)]} />{" "}
                      {idle.has(rule.id) && <Badges labels={[["Not in force", "bad"]]} />}
                      {idle.has(rule.id) && <small>{sentence(idle.get(rule.id) ?? "")}</small>}
                      <small>
                        Up to {rule.gate.max_blast_radius} and {rule.gate.min_reversibility}, when{" "}
                        {rule.gate.min_confidence}. {rule.scope_note}
                      </small>
                    </div>
                    <Action run={() => askToRevoke(rule)}>Revoke…</Action>
                  </div>
                ))}
              </div>
            </li>
          );
        })}
      </ul>
    </section>
  );
}

export function PolicyView() {
  const { data, error } = useLoaded<Policies>("policies", useShell().version);
  if (!data) return <Pending error={error} />;
  const { thresholds, collectors } = data;
  const ladder = `A class of cards is warming after ${plural(thresholds.warmingApprovals, "approval")} and trusted after ${thresholds.trustedApprovals}. Then you can give it a shadow rule, and later let it run silently. One dismissal or regret makes it cold again.`;
  if (collectors.length === 0) return <Empty title="No track record yet">{ladder}</Empty>;
  return (
    <div class="stack">
      <div class="intro">
        <h2>Policy</h2>
        <p class="muted">{ladder}</p>
      </div>
      {collectors.map((policy) => (
        <Collector key={policy.collector} policy={policy} thresholds={thresholds} />
      ))}
    </div>
  );
}
