import { integerSetting, listSetting } from "../../core/settings.ts";

export const WORKER = {
  command: listSetting(
    "worker.command",
    [],
    "What does unattended work: `claude`, `codex`, `opencode`, or a program and its arguments as a list.",
    { guard: "always" },
  ),
  readOnlyCommand: listSetting(
    "worker.read_only_command",
    [],
    "The form of a custom worker that can change nothing. Without it, such a worker is given no read-only work.",
    { guard: "always" },
  ),
  extraArgs: listSetting("worker.extra_args", [], "More arguments for the worker in both modes, such as a model.", {
    guard: "always",
  }),
  timeout: integerSetting("worker.timeout_s", 1800, "Seconds after which a worker is ended.", { min: 1, max: 86_400 }),
};
