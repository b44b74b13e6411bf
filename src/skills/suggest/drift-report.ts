import type { Context } from "../../core/context.ts";
import type { Call, Report } from "../../core/definitions.ts";
import { isOwn, readSuggestions, suggestionLogPath } from "../../memory/suggestion-log/store.ts";
import { DAY_MS, parseTimestamp } from "../../text/time.ts";
import { type Drift, measureDrift } from "./drift.ts";
import { ORACLE } from "./settings.ts";

function currentDrift(ctx: Context): Drift {
  const thresholds = {
    drift_acceptance_drop: ctx.setting(ORACLE.driftAcceptanceDrop),
    drift_jaccard_floor: ctx.setting(ORACLE.driftJaccardFloor),
    drift_confidence_drop: ctx.setting(ORACLE.driftConfidenceDrop),
    drift_window_days: ctx.setting(ORACLE.driftDays),
    drift_recent_window_days: ctx.setting(ORACLE.driftRecentDays),
    drift_min_samples: ctx.setting(ORACLE.driftMinSamples),
  };
  const now = ctx.now();
  const own = readSuggestions(ctx).filter((entry) => isOwn(entry, ctx));
  const { recent = [], baseline = [] } = Object.groupBy(own, ({ timestamp }) => {
    const days = (now - (parseTimestamp(timestamp, ctx.zone) ?? Number.NaN)) / DAY_MS;
    if (days <= thresholds.drift_recent_window_days) return "recent";
    return days <= thresholds.drift_window_days ? "baseline" : "older";
  });
  return measureDrift(recent, baseline, thresholds);
}

function formatDrift({ samples, metrics, thresholds, verdict, findings }: Drift): string {
  const { acceptance_rate: acceptance, jaccard, confidence_proxy: length } = metrics;
  const percent = (share: number): string => `${Math.round(share * 100)}%`;
  const headline = {
    insufficient_data: `insufficient data (each period needs ${thresholds.drift_min_samples} entries)`,
    drift_detected: `detected (${findings.join(", ")})`,
    no_drift: "none",
  }[verdict];
  return [
    `Suggestion drift: ${headline}`,
    `- Samples: ${samples.recent} recent (${thresholds.drift_recent_window_days} days), ${samples.baseline} baseline (back to ${thresholds.drift_window_days} days)`,
    `- Acceptance rate: ${percent(acceptance.recent)} recent, ${percent(acceptance.baseline)} baseline`,
    `- Recommendation overlap (Jaccard): ${jaccard.value.toFixed(2)}, floor ${jaccard.floor.toFixed(2)}`,
    `- Confidence proxy (response length): ${Math.round(length.recent)} recent, ${Math.round(length.baseline)} baseline`,
  ].join("\n");
}

export function driftReport(_args: unknown, ctx: Context): Report {
  const drift = currentDrift(ctx);
  return { data: drift, text: () => formatDrift(drift) };
}

export function driftText(_args: unknown, ctx: Context, call: Call): string {
  call.dependOn("file", suggestionLogPath(ctx));
  return formatDrift(currentDrift(ctx));
}
