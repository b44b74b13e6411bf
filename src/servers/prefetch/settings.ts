import {
  booleanSetting,
  integerSetting,
  numberSetting,
  recordsSetting,
  type Setting,
  textSetting,
} from "../../core/settings.ts";
import { textsOf, type YamlValue } from "../../text/yaml.ts";

const candidates: Setting<YamlValue[]> = {
  key: "prefetch.adaptive.candidates",
  fallback: [],
  summary: "What adaptive prefetch may warm: each has an `id`, a `prefetch` directive and `patterns`.",
  expects: "a list",
  read: (value) => (Array.isArray(value) ? value : undefined),
};

export const PREFETCH = {
  rules: recordsSetting("prefetch.rules", "Each has a `name`, a `trigger` and the directives to `prefetch`."),
  adaptive: booleanSetting("prefetch.adaptive.enabled", false, "Also warm the candidates that score well."),
  backend: textSetting("prefetch.adaptive.backend", "deterministic", "`daedalus` asks that model for the scores.", {
    choices: ["deterministic", "daedalus"],
    guard: (value) => textsOf(value).join().toLowerCase() !== "deterministic",
  }),
  threshold: numberSetting("prefetch.adaptive.threshold", 0.5, "The score that a candidate needs.", { max: 1 }),
  maxCandidates: integerSetting("prefetch.adaptive.max_candidates", 5, "How many candidates are warmed at most."),
  candidates,
};
