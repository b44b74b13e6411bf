import { booleanSetting, integerSetting, numberSetting, type Setting } from "../../core/settings.ts";
import { guideAliases } from "../../memory/suggestion-log/settings.ts";

function count(key: string, fallback: number, summary: string): Setting<number> {
  return integerSetting(`guide.${key}`, fallback, summary, guideAliases(key));
}

function share(key: string, fallback: number, summary: string): Setting<number> {
  return numberSetting(`guide.${key}`, fallback, summary, { max: 1, ...guideAliases(key) });
}

function toggle(key: string, fallback: boolean, summary: string): Setting<boolean> {
  return booleanSetting(`guide.${key}`, fallback, summary, guideAliases(key));
}

export const ORACLE = {
  labelDays: count("inferred_label_window_days", 7, "Days after a suggestion in which `infer-labels` looks."),
  labelCheckpoints: count("inferred_label_window_checkpoints", 5, "Checkpoints that `infer-labels` reads for each."),
  labelMinCheckpoints: count("inferred_label_min_checkpoints", 2, "Checkpoints without a mention that mean rejected."),
  outcomeDays: count("outcome_window_days", 7, "Days after a suggestion in which `outcomes` looks."),
  outcomeCheckpoints: count("outcome_window_checkpoints", 10, "Checkpoints that `outcomes` reads for each."),
  hintsEnabled: toggle("online_scoring_enabled", true, "Whether outcomes become hints for `suggest`."),
  hintEntries: count("online_scoring_recent_entries", 50, "How many of the newest entries give hints."),
  hintMinWeight: share("online_scoring_min_abs_weight", 0.15, "The size below which a hint is dropped."),
  abEnabled: toggle("ab_testing_enabled", false, "Whether some tasks compare the best hint with the worst."),
  abRate: share("ab_testing_rate", 0.1, "The share of tasks that explore."),
  driftRecentDays: count("drift_recent_window_days", 7, "Days that count as recent for drift."),
  driftDays: count("drift_window_days", 30, "Days back to the start of the drift baseline."),
  driftAcceptanceDrop: share("drift_acceptance_drop", 0.2, "The fall in acceptance that counts as drift."),
  driftJaccardFloor: share("drift_jaccard_floor", 0.3, "The overlap of recommendations below which they drifted."),
  driftConfidenceDrop: share("drift_confidence_drop", 0.15, "The fall in response length that counts as drift."),
  driftMinSamples: count("drift_min_samples", 10, "Entries that each period needs for a drift verdict."),
};
