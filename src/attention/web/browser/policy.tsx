import type { Created } from "../../cards/create.ts";
import type { Rule } from "../../cards/schemas.ts";
import type { Thresholds, TrackRecord } from "../../policy/confidence.ts";
import type { Scan } from "../../policy/policy.ts";
import type { CollectorPolicy, Policies } from "../overviews.ts";
import { call, useLoaded } from "./api.ts";
import { Action, Badges, Empty, Pending, When } from "./parts.tsx";
import { useShell } from "./shell.ts";
import { BAND_TONES, capital, type Label, plural, sentence } from "./words.ts";

const STEPS = { shadow: "put in shadow", active: "made silent", revoked: "revoked" };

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
      {latest_reset && (
        <small>
          {plural(approved_since_reset, "approval")} since a {latest_reset.kind} <When time={latest_reset.at} />
        </small>
      )}
    </div>
  );
}

function Collector({ policy, thresholds }: { policy: CollectorPolicy; thresholds: Thresholds }) {
  const { tell, refresh } = useShell();
  const { collector, rules, proposals, waiting } = policy;
  const tracks = new Map(Object.entries(policy.track_record));
  const classes = [...new Set([...tracks.keys(), ...rules.map((rule) => rule.class)])].sort();
  // A rule changes only through a card that the person approves, so both actions lead to one.
  const propose = async (action: string, body: object): Promise<void> => {
    try {
      const reply = await call<Created | Scan>(`policy/${collector}/${action}`, body);
      const card = "id" in reply ? reply : reply.created?.[0];
      if (card) location.assign(`#/card/${card.id}`);
      else tell({ text: `Nothing can be proposed until ${collector} has a valid policy file`, isError: true });
    } catch (failure) {
      tell({ text: (failure as Error).message, isError: true });
    }
    refresh();
  };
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
          <Action tone="primary" run={() => propose("scan", { preview: false })}>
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
                {own.length === 0 && <small>No rule</small>}
                {own.map((rule) => (
                  <div key={rule.id} class="offer">
                    <div>
                      <Badges labels={[ruleLabel(rule)]} />
                      <small>
                        Up to {rule.gate.max_blast_radius} and {rule.gate.min_reversibility}, when{" "}
                        {rule.gate.min_confidence}. {rule.scope_note}
                      </small>
                    </div>
                    <Action run={() => propose("revoke", { rule_id: rule.id })}>Revoke…</Action>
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
