import { booleanSetting, integerSetting } from "../../core/settings.ts";

export const HOOKS = {
  deadline: integerSetting("assistant.hook_deadline_ms", 5000, "Milliseconds after which a hook gives what it has.", {
    min: 1,
    max: 25_000,
  }),
  hints: booleanSetting(
    "assistant.prompt_hints",
    true,
    "Whether a prompt, or the use of a file or a command, may bring up a skill or a note.",
  ),
};
