import { integerSetting, pathSetting } from "../../core/settings.ts";

export const CHECKPOINTS = {
  store: pathSetting("checkpoints.store", "$P/checkpoints", "The folder that holds checkpoints."),
  ttl: integerSetting("checkpoints.ttl_s", 86_400, "Seconds after which `@waypoint` stops showing a checkpoint.", {
    max: 10_000_000_000,
  }),
  maxKeep: integerSetting("checkpoints.max_keep", 30, "How many checkpoints each workspace keeps.", {
    min: 1,
    guard: "keeps-less",
  }),
};
