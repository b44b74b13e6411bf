import type { Context } from "../../core/context.ts";
import type { Call, Report } from "../../core/definitions.ts";
import {
  isOwn,
  isPositive,
  readSuggestions,
  type Suggestion,
  suggestionLogPath,
} from "../../memory/suggestion-log/store.ts";
import { overlap } from "../../search/words.ts";
import { rounded } from "../../text/scalars.ts";
import { DAY_MS, parseTimestamp } from "../../text/time.ts";
import { ORACLE } from "./settings.ts";
import { responseTokens } from "./tokens.ts";

type Period = readonly Suggestion[];
type Thresholds = ReturnType<typeof thresholdsOf>;
type Drift = ReturnType<typeof measureDrift>;

function thresholdsOf(ctx: Context) {
  return {
    drift_acceptance_drop: ctx.setting(ORACLE.driftAcceptanceDrop),
    drift_jaccard_floor: ctx.setting(ORACLE.driftJaccardFloor),
    drift_confidence_drop: ctx.setting(ORACLE.driftConfidenceDrop),
    drift_window_days: ctx.setting(ORACLE.driftDays),
    drift_recent_window_days: ctx.setting(ORACLE.driftRecentDays),
    drift_min_samples: ctx.setting(ORACLE.driftMinSamples),
  };
}

function change(recent: Period, baseline: Period, measure: (entry: Suggestion) => number) {
  const mean = (period: Period): number => period.reduce((sum, one) => sum + measure(one), 0) / (period.length || 1);
  const [now, before] = [mean(recent), mean(baseline)];
  return { recent: rounded(now, 4), baseline: rounded(before, 4), delta: rounded(now - before, 4) };
}

function tokensOf(period: Period): Set<string> {
  return new Set([...new Set(period.map(({ response }) => response))].flatMap((text) => responseTokens(text)));
}

/** The result is the `--json` report. */
function measureDrift(recent: Period, baseline: Period, thresholds: Thresholds) {
  const acceptance = change(recent, baseline, (entry) => Number(isPositive(entry)));
  const length = change(recent, baseline, ({ response = "" }) => response.length);
  const [now, before] = [tokensOf(recent), tokensOf(baseline)];
  const jaccard = rounded(overlap(now, before), 4);
  const samples = { recent: recent.length, baseline: baseline.length };
  const warnings = Object.entries(samples)
    .filter(([, count]) => count < thresholds.drift_min_samples)
    .map(
      ([period, count]) => `the ${period} period has ${count} of the ${thresholds.drift_min_samples} entries needed`,
    );
  const signs = {
    "acceptance fell": acceptance.baseline > 0 && -acceptance.delta >= thresholds.drift_acceptance_drop,
    "recommendations changed": before.size > 0 && jaccard < thresholds.drift_jaccard_floor,
    "responses got shorter":
      length.baseline > 0 && rounded(-length.delta / length.baseline, 4) >= thresholds.drift_confidence_drop,
  };
  const findings = warnings.length > 0 ? [] : Object.entries(signs).flatMap(([sign, shows]) => (shows ? sign : []));
  return {
    samples,
    metrics: {
      acceptance_rate: acceptance,
      jaccard: { value: jaccard, floor: thresholds.drift_jaccard_floor },
      confidence_proxy: { ...length, note: "mean response length in characters" },
    },
    thresholds,
    verdict: warnings.length > 0 ? "insufficient_data" : findings.length > 0 ? "drift_detected" : "no_drift",
    findings,
    warnings,
  } as const;
}

function currentDrift(ctx: Context): Drift {
  const thresholds = thresholdsOf(ctx);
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
