import { pathSetting } from "../../core/settings.ts";

export const DEFAULT_FOLDER = "tasks";

export const TASKS = {
  folder: pathSetting(
    "agora.tasks_dir",
    DEFAULT_FOLDER,
    "The folder of task files. While it is absent, `tasks/` or Backlog.md's `backlog/tasks/` serves.",
    {
      aliases: ["agora.task_dir"],
      guard: "outside",
    },
  ),
};
