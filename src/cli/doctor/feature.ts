import { command, type Feature } from "../../core/definitions.ts";

export const doctorCommand = command({
  name: "doctor",
  summary: "Check every area that is in use, and say how to mend each fault",
  purpose: "Check the whole set-up, and say how to mend each fault",
  insteadOf: ["status", "diagnose"],
  details: [
    "It sums up `check`, `health`, `inspect` and `keryx doctor`, changes nothing, and runs none of a source's commands. It exits 1 if any check is an error.",
    "A check that an earlier fault stops is a warning, `not checked`. The latest checkpoint gets a warning when it is over 7 days old and an error over 30, and a subscribed narrative a warning over 7.",
    "`--json` gives `{perseus_version, workspace, checks: [{id, label, status, value, remediation?, unused?}], summary: {ok, warn, error}, exit}`. It lists every check, and one with nothing to try is `ok` with `unused: true`. The ids are `config_parses`, `workspace_context_file`, `source_lint`, `instructions`, `workspace_trust`, `render_shell`, `render_outside_workspace`, `latest_checkpoint_age`, `mneme_narrative`, `federation_subscriptions`, `pythia_log_readable`, `installed_hooks`, `assistant_context`, `workspace_health`, `attention`, `serve_loopback_only`, `directive_registry`, `mcp_server` and `watch_health`.",
  ].join("\n\n"),
  example: "perseus doctor\nperseus doctor --json",
  params: {},
}).loads(async () => (await import("./commands.ts")).doctor);

export const doctor: Feature = { title: "Set-up", commands: [doctorCommand] };
