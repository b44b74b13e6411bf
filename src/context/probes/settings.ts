import { booleanSetting, gateSetting, integerSetting, numberSetting, recordsSetting } from "../../core/settings.ts";

const MAX_TIMEOUT_SECONDS = 3600;
const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;
export const TIMEOUT_RANGE = { min: 0.01, max: MAX_TIMEOUT_SECONDS };
export const OUTPUT_RANGE = { min: 1, max: MAX_OUTPUT_BYTES };

export const PROBES = {
  allowAgentShell: gateSetting("render.allow_agent_shell", "Let `@agent` run commands.", { powerUser: true }),
  allowServicesCommand: gateSetting("render.allow_services_command", "Let `@services` run `command:` checks.", {
    powerUser: true,
  }),
  maxAgentBytes: integerSetting(
    "render.max_agent_bytes",
    262_144,
    "Output at which an `@agent` is stopped.",
    OUTPUT_RANGE,
  ),
  servicesTimeout: numberSetting(
    "render.services_timeout_s",
    3,
    "Seconds that one service check may take.",
    TIMEOUT_RANGE,
  ),
  parallelServices: booleanSetting("render.parallel_services", true, "Run the checks of a `@services` side by side."),
  toolsEnabled: booleanSetting("tools.enabled", true, "Let `@tool` run the programs in `tools.allowlist`.", {
    guard: "when-on",
  }),
  toolAllowlist: recordsSetting(
    "tools.allowlist",
    "The programs that `@tool` may run, each with `name`, `path`, and optionally `allowed_args`, `timeout_s` (30) and `max_output_bytes` (65536).",
    { guard: "always" },
  ),
};
