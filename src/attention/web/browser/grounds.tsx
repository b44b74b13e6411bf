import {
  CANCELLED_MARKER,
  DISCARDED_MARKER,
  FLAG_MARKER,
  IRRELEVANT_VIA,
  isOwnClass,
  REPLACED_MARKER,
  REVIEWED_MARKER,
  RUN_MARKER,
  TIMEOUT_ACTOR,
  WITHDRAWN_MARKER,
} from "../../cards/vocabulary.ts";
import type { CardView, Judged } from "../card-view.ts";
import { Badges, Fact, When } from "./parts.tsx";
import { BAND_TONES, capital, plural, sentence } from "./words.ts";

const DISPOSITIONS = {
  silent: "Allowed to run silently",
  review: "Held for your review",
  interrupt: "Worth interrupting you",
};
const MARKERS: Record<string, string> = {
  [RUN_MARKER]: "A worker started",
  [FLAG_MARKER]: "Sent back to the inbox",
  [REPLACED_MARKER]: "Approved as a copy, since Hermes held it in triage",
  [CANCELLED_MARKER]: "You took it back",
  [DISCARDED_MARKER]: "You dismissed it",
  [WITHDRAWN_MARKER]: "Withdrawn, since it no longer applies",
  [REVIEWED_MARKER]: "You marked it as reviewed",
};

/** The address is shown as it is, so a link cannot pose as another. */
function Reference({ value }: { value: unknown }) {
  if (typeof value !== "string" || !/^https?:\/\/\S+$/.test(value)) return <>{String(value)}</>;
  return (
    <a href={value} target="_blank" rel="noreferrer">
      {value}
    </a>
  );
}

export function Grounds({ view, judged }: { view: CardView; judged: Judged }) {
  const { card, disposition, reasons, track } = judged;
  const since = track.latest_reset ? ` since a ${track.latest_reset.kind}` : "";
  return (
    <section class="aside">
      <h3>Why it is here</h3>
      <dl class="facts">
        <Fact name="Decision" value={sentence(`${DISPOSITIONS[disposition]}: ${reasons.join("; ")}`)} />
        {!isOwnClass(card.class) && (
          <>
            <dt>Class</dt>
            <dd>
              <a href="#/policy">{card.class}</a> <Badges labels={[[capital(track.band), BAND_TONES[track.band]]]} />{" "}
              {judged.is_track_partial && "at least "}
              {plural(track.approved_since_reset, "approval")}
              {since}
              {track.short_of_trust && `. Not trusted yet: ${track.short_of_trust}.`}
            </dd>
          </>
        )}
        {card.source_refs.map(({ type, ...fields }) => (
          <>
            <dt>{capital(type)}</dt>
            <dd>
              {Object.entries(fields)
                .filter(([, value]) => value !== null)
                .map(([name, value]) => (
                  <span key={name} class="field">
                    <span class="muted">{name}</span> <Reference value={value} />{" "}
                  </span>
                ))}
            </dd>
          </>
        ))}
        <Fact name="Card" value={<a href={`#/card/${view.id}`}>{view.id}</a>} />
      </dl>
    </section>
  );
}

/** A line of history, and the words that came with it. */
function historyLine({ kind, doc }: CardView["events"][number], view: CardView): [string, unknown?] | undefined {
  const label = (id: string): string => `“${view.judged?.card.options.find((each) => each.id === id)?.label ?? id}”`;
  const who = (name: string): string => (name === "User" ? "You" : name.startsWith("keryx") ? "The timeout" : name);
  switch (kind) {
    case "policy-decision":
      return [
        doc.approved_via.startsWith("policy:shadow:")
          ? "A shadow rule would have run it"
          : DISPOSITIONS[doc.disposition],
      ];
    case "execution-decision":
      return [`${who(doc.approved_by)} chose ${label(doc.selected_option_id)}`, doc.user_feedback];
    case "dismissal-decision":
      return [
        `${who(doc.dismissed_by)} dismissed it${doc.dismissed_via === IRRELEVANT_VIA ? " as no longer relevant" : ""}`,
        doc.reason,
      ];
    case "outcome":
      return doc.delivered_via === TIMEOUT_ACTOR ? undefined : [`Finished ${label(doc.executed_option_id)}`];
    case "regret":
      return [`Regret: ${doc.kind.replaceAll("_", " ")}`, doc.note];
    case "notification":
      return [doc.channel === "digest" ? "Sent in a digest" : "Pushed to you"];
    case "marker":
      return Object.hasOwn(MARKERS, doc.marker) ? [String(MARKERS[doc.marker]), doc.reason] : undefined;
    default:
      return undefined;
  }
}

export function History({ view }: { view: CardView }) {
  const lines = view.events.flatMap((event) => {
    const line = historyLine(event, view);
    return line ? [{ event, text: line[0], words: line[1] }] : [];
  });
  if (lines.length < 2 && lines[0]?.event.believed !== false) return null;
  return (
    <section class="aside">
      <h3>History</h3>
      {view.events_left_out > 0 && <p class="muted">{plural(view.events_left_out, "earlier event")} left out.</p>}
      <dl class="facts">
        {lines.map(({ event, text, words }) => (
          <>
            <dt>
              <When time={event.at} />
            </dt>
            <dd>
              {text} {!event.believed && <Badges labels={[["Unverified, ignored", "bad"]]} />}
              {typeof words === "string" && <blockquote class="text">{words}</blockquote>}
            </dd>
          </>
        ))}
      </dl>
    </section>
  );
}
