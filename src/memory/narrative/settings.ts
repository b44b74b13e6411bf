import { booleanSetting, integerSetting, pathSetting, textSetting } from "../../core/settings.ts";

export const NARRATIVE = {
  autoUpdate: booleanSetting("memory.auto_update", true, "Update the narrative on every checkpoint."),
  recentKeep: integerSetting("memory.recent_keep", 5, "How many written checkpoints Recent Activity shows.", {
    max: 1000,
  }),
  compactThreshold: integerSetting(
    "memory.compact_threshold",
    20,
    "Checkpoints after which `memory status` reports that a compaction is due. 0 turns that off.",
  ),
  maxLines: integerSetting(
    "memory.max_narrative_lines",
    300,
    "The most lines in a narrative file. Older entries move to its archive.",
    { min: 1, max: 10_000, guard: "keeps-less" },
  ),
  provider: textSetting("memory.llm_provider", null, "Have a model summarise the narrative: `PROVIDER[:MODEL]`.", {
    guard: (value) => !namesNoModel(String(value)),
  }),
  model: textSetting("memory.llm_model", null, "The model for the narrative. By default `llm.model`."),
  manifest: pathSetting(
    "memory.federation_manifest",
    "$P/memory/federation.yaml",
    "The list of other workspaces whose narratives `@memory federation` shows.",
    { guard: "always" },
  ),
};

export function namesNoModel(provider: string): boolean {
  return ["", "none", "off", "false"].includes(provider.trim().toLowerCase());
}
