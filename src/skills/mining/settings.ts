import { booleanSetting, integerSetting, pathSetting } from "../../core/settings.ts";

export const MAX_CONVERSATIONS = 10_000;

export const MINING = {
  folder: pathSetting("skills.candidates_dir", "$P/skill-candidates", "Where mined candidates wait for review."),
  automatic: booleanSetting("skills.mining.enabled", false, "Lets `skills mine --auto` run.", { guard: "when-on" }),
  conversations: integerSetting("skills.mining.max_sessions", 200, "How many of the newest conversations are mined.", {
    min: 1,
    max: MAX_CONVERSATIONS,
  }),
  occurrences: integerSetting("skills.mining.min_occurrences", 3, "In how many conversations a procedure must recur.", {
    min: 1,
  }),
};
