import { integerSetting } from "../../core/settings.ts";

export const CHANGES = {
  minAge: integerSetting(
    "render.context_diff_min_age_s",
    300,
    "Seconds for which `@context-diff` keeps a baseline before it takes a new one.",
  ),
};
