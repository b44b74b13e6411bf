import { gateSetting, integerSetting, textSetting } from "../../core/settings.ts";

export const GENERATION = {
  enabled: gateSetting("generation.enabled", "Let `synthesize` and `@synthesize` send their sources to a model."),
  model: textSetting("generation.model", null, "The model for synthesis. By default `llm.model`."),
  maxSourceBytes: integerSetting("generation.max_source_bytes", 12_000, "How much of each source the model sees.", {
    min: 1,
    max: 1_048_576,
  }),
  maxClaims: integerSetting("generation.max_claims", 6, "Claims and conflicts kept from one reply.", {
    min: 1,
    max: 100,
  }),
};
