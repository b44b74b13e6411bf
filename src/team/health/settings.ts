import { integerSetting, numberSetting } from "../../core/settings.ts";

export const HEALTH = {
  staleDays: numberSetting("health.stale_checkpoint_days", 7, "Days after which a checkpoint is stale."),
  duplicateWindow: integerSetting(
    "health.duplicate_checkpoint_window",
    5,
    "How many of the latest checkpoints are compared for repeats.",
  ),
  contextLines: integerSetting(
    "health.context_line_warning",
    400,
    "Lines above which `.perseus/context.md` is too long.",
  ),
  completedDays: numberSetting(
    "health.include_completed_tasks_older_than_days",
    14,
    "Days after which a completed task is old.",
  ),
};
