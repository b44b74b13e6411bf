import type { Activity } from "../overviews.ts";
import { useLoaded } from "./api.ts";
import { Empty, Pending } from "./parts.tsx";
import { useShell } from "./shell.ts";
import { plural } from "./words.ts";

const SPANS = [7, 14, 30, 90];
const SERIES = [
  ["silent", "Ran silently"],
  ["queued", "Queued to run silently"],
  ["review", "Waited for you"],
  ["interrupt", "Interrupted you"],
] as const;

type Day = Activity["days"][number];

function totalOf(day: Day): number {
  return day.silent + day.queued + day.review + day.interrupt;
}

function percent(rate: number | null): string {
  return rate === null ? "–" : `${Math.round(rate * 100)}%`;
}

function dayName(day: Day | undefined): string {
  return new Date(`${day?.day}T12:00`).toLocaleDateString(undefined, { day: "numeric", month: "short" });
}

function Chart({ days }: { days: Day[] }) {
  const peak = Math.max(1, ...days.map(totalOf));
  return (
    <section class="card">
      <header>
        <h3>New cards a day</h3>
        {SERIES.map(([name, label]) => (
          <span key={name} class={`key ${name}`}>
            {label} <strong>{days.reduce((sum, day) => sum + day[name], 0)}</strong>
          </span>
        ))}
      </header>
      <div class="chart">
        {days.map((day) => {
          const parts = SERIES.map(([name, label]) => `${day[name]} ${label.toLowerCase()}`);
          const told = `${dayName(day)}: ${parts.join(", ")}`;
          return (
            <div key={day.day} role="img" aria-label={told} title={told}>
              {SERIES.map(([name]) => (
                <span key={name} class={name} style={{ height: `${(day[name] / peak) * 85}%` }} />
              ))}
              {(days.length <= 14 || totalOf(day) === peak) && <small>{totalOf(day) || ""}</small>}
            </div>
          );
        })}
      </div>
      <div class="offer">
        <small>{dayName(days[0])}</small>
        <small>Today</small>
      </div>
    </section>
  );
}

/** The period is in the address, so a reload keeps it. */
export function MetricsView({ period }: { period: string | undefined }) {
  const span = SPANS.find((days) => String(days) === period) ?? 14;
  const { data, error } = useLoaded<Activity>(`activity?days=${span}`, useShell().version);
  if (!data) return <Pending error={error} />;
  const { counts, escalationRegret, ...rates } = data.metrics;
  if (counts.tasks === 0)
    return <Empty title="Nothing to measure yet">With cards on the board, this shows how much ran without you.</Empty>;
  const tiles = [
    [
      "Safe silent runs",
      percent(rates.autonomousSafeCompletionRate),
      `of ${plural(counts.silentExecutions, "silent run")} finished with no regret`,
    ],
    [
      "Overrides",
      percent(rates.overrideRate),
      `of ${plural(counts.humanApprovals + counts.overrides, "approval")} were for another option`,
    ],
    [
      "Shadow agreement",
      percent(rates.shadowAgreementRate),
      "of your decisions were what a shadow rule would have done",
    ],
    [
      "Regrets",
      counts.regrets,
      `${escalationRegret.should_have_asked} should have asked, ${escalationRegret.should_have_acted} should have acted`,
    ],
    ["Dismissed", counts.dismissals, "asked you, and were not wanted"],
  ];
  return (
    <div class="stack">
      <div class="intro offer">
        <h2>Metrics</h2>
        <select
          aria-label="Period"
          value={span}
          onChange={(event) => location.replace(`#/metrics/${event.currentTarget.value}`)}
        >
          {SPANS.map((days) => (
            <option key={days} value={days}>
              Last {days} days
            </option>
          ))}
        </select>
      </div>
      <Chart days={data.days} />
      <div class="tiles">
        {tiles.map(([name, figure, meaning]) => (
          <section key={name} class="card tile">
            <h3>{name}</h3>
            <strong>{figure}</strong>
            <small>{meaning}</small>
          </section>
        ))}
      </div>
    </div>
  );
}
