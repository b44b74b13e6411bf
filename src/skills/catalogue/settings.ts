import { integerSetting, pathSetting } from "../../core/settings.ts";

export const MAX_LISTED = 10_000;

export const SKILLS = {
  folder: pathSetting(
    "guide.skill_dir",
    null,
    "A folder of skills to read beside every assistant's own. Approved candidates go there. By default `skills` in the Hermes home.",
    { aliases: ["pythia.skill_dir", "oracle.skill_dir"], env: ["PERSEUS_SKILLS_DIR", "HERMES_SKILLS_DIR"] },
  ),
  staleDays: integerSetting("guide.stale_skill_days", 30, "Days without a change after which a skill is stale.", {
    aliases: ["pythia.stale_skill_days", "oracle.stale_skill_days"],
  }),
};
