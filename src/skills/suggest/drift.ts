import { isPositive, type Suggestion } from "../../memory/suggestion-log/store.ts";
import { overlap } from "../../search/words.ts";
import { responseTokens, rounded } from "./tokens.ts";

export interface Thresholds {
  drift_acceptance_drop: number;
  drift_jaccard_floor: number;
  drift_confidence_drop: number;
  drift_window_days: number;
  drift_recent_window_days: number;
  drift_min_samples: number;
}

interface MetricChange {
  recent: number;
  baseline: number;
  delta: number;
}

export interface Drift {
  samples: { recent: number; baseline: number };
  metrics: {
    acceptance_rate: MetricChange;
    jaccard: { value: number; floor: number };
    confidence_proxy: MetricChange & { note: string };
  };
  thresholds: Thresholds;
  verdict: "insufficient_data" | "drift_detected" | "no_drift";
  findings: string[];
  warnings: string[];
}

type Period = readonly Suggestion[];

function change(recent: Period, baseline: Period, measure: (entry: Suggestion) => number): MetricChange {
  const mean = (period: Period): number => period.reduce((sum, one) => sum + measure(one), 0) / (period.length || 1);
  const [now, before] = [mean(recent), mean(baseline)];
  return { recent: rounded(now, 4), baseline: rounded(before, 4), delta: rounded(now - before, 4) };
}

function tokensOf(period: Period): Set<string> {
  return new Set([...new Set(period.map(({ response }) => response))].flatMap((text) => responseTokens(text)));
}

export function measureDrift(recent: Period, baseline: Period, thresholds: Thresholds): Drift {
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
  };
}
