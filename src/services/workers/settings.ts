import { integerSetting, listSetting, mapSetting, textSetting } from "../../core/settings.ts";

export const WORKER = {
  command: listSetting(
    "worker.command",
    [],
    "What does unattended work: an assistant with a preset, such as `claude` or `codex`, or a program and its arguments as a list.",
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
  agents: mapSetting(
    "worker.agents",
    "The worker of each agent that has its own, by name, in the form of `worker.command`.",
    {
      guard: "always",
    },
  ),
  setup: listSetting("worker.setup", [], "A program and its arguments that ready a worktree, such as `[npm, ci]`.", {
    guard: "always",
  }),
  check: listSetting(
    "worker.check",
    [],
    "A program and its arguments that exit 0 when work is right, such as `[npm, test]`.",
    {
      guard: "always",
    },
  ),
  reviewer: textSetting("worker.reviewer", null, "The agent that judges each task's diff, in a read-only run.", {
    guard: "always",
  }),
  retries: integerSetting("worker.retries", 2, "How often a failed check or review goes back to the worker.", {
    max: 10,
  }),
  timeout: integerSetting("worker.timeout_s", 1800, "Seconds after which a worker, a set-up or a check is ended.", {
    min: 1,
    max: 86_400,
  }),
};
