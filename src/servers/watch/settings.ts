import { numberSetting } from "../../core/settings.ts";

export const INTERVAL_LIMITS = { min: 0.01, max: 86_400 };

export const WATCH = {
  interval: numberSetting("watch.poll_interval_s", 5, "Seconds between the looks that `watch` takes.", INTERVAL_LIMITS),
};
