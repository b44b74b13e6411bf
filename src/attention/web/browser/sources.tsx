import type { SourceStatus } from "../../hermes/cron.ts";
import { useLoaded } from "./api.ts";
import { Badges, Fact, Pending, When } from "./parts.tsx";
import { useShell } from "./shell.ts";
import { capital, type Label } from "./words.ts";

/** A collector can fail without changing the board, so this view also goes by the clock. */
const RELOAD_MS = 10_000;

const STATES: Record<SourceStatus["status"], Label> = {
  OK: ["Working", "good"],
  FAILED: ["Failed", "bad"],
  OVERDUE: ["Overdue", "bad"],
  UNTRUSTED: ["Waits for trust", "warn"],
  PAUSED: ["Paused", "warn"],
  UNKNOWN: ["Not run yet", ""],
};

function troubleOf({ status, last_status }: SourceStatus): string | null {
  if (status === "OVERDUE") return "It should have run by now. Check that its schedule still runs.";
  if (status === "UNTRUSTED") return "This workspace's config names it. Run “perseus trust” to review and allow it.";
  return status === "FAILED" ? last_status : null;
}

export function SourcesView() {
  const { version, pulse } = useShell();
  const { data, error } = useLoaded<{ sources: SourceStatus[] }>(
    "sources",
    `${version}:${pulse.failing_sources}:${Math.floor(pulse.now / RELOAD_MS)}`,
  );
  if (!data) return <Pending error={error} />;
  return (
    <div class="stack">
      <div class="intro">
        <h2>Sources</h2>
        <p class="muted">The collectors that make cards. A quiet inbox means little while one of them is failing.</p>
      </div>
      <div class="tiles wide">
        {data.sources
          .toSorted((a, b) => Number(troubleOf(b) !== null) - Number(troubleOf(a) !== null))
          .map((source) => (
            <section key={source.id + source.status} class="card">
              <header>
                <h3>{source.source}</h3>
                <Badges labels={[STATES[source.status]]} />
              </header>
              <dl class="facts">
                <Fact name="Schedule" value={capital(source.schedule ?? "none")} />
                <Fact name="Last run" value={source.last_run_at ? <When time={source.last_run_at} /> : "Never"} />
                <Fact
                  name={source.status === "OVERDUE" ? "Was due" : "Next run"}
                  value={source.next_run_at && <When time={source.next_run_at} />}
                />
              </dl>
              {troubleOf(source) && <p class="warning text">{troubleOf(source)}</p>}
            </section>
          ))}
      </div>
      <p class="muted">
        To add one, list its command under <code>keryx.collectors</code> in the config, and run{" "}
        <code>perseus keryx tick</code> on a schedule.
      </p>
    </div>
  );
}
