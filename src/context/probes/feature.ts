import { CORE } from "../../core/core-settings.ts";
import { directive, type Feature } from "../../core/definitions.ts";
import { PROBES, TIMEOUT_RANGE } from "./settings.ts";

const COMMAND = {
  type: "string",
  positional: true,
  required: true,
  verbatim: true,
  summary: "The command line, which keeps its backslashes",
} as const;

const FALLBACK = {
  type: "string",
  escapes: true,
  summary: "Text to show when the command fails or prints nothing. It may hold `\\n`, `\\t`, `\\xNN` and `\\uNNNN`",
} as const;

export const queryDirective = directive({
  name: "query",
  aliases: ["q"],
  summary: "Run a shell command and show its output in a code block",
  details: [
    "The command runs in the workspace. Filling a table cell, it gives a bare one-line value. Output past `render.max_query_bytes` is cut, with a mark. The fallback also stands in when PERSEUS_ALLOW_DANGEROUS is not 1.",
    "A command gets your environment, an empty standard input and a process group of its own. The group is killed when the command ends, times out or passes its cap, and when Perseus exits or gets SIGINT, SIGTERM or SIGHUP. A process that leaves the group escapes this, as does everything if Perseus gets SIGKILL. Unless `render.shell` is set, a command of plain words starts without a shell. Unquoted, a command runs to the end of the line. Output loses its colour codes, and a failure shows the exit code and the last lines.",
  ].join("\n\n"),
  example: '@query "git log --oneline -5" fallback="No commits yet"',
  params: {
    command: COMMAND,
    fallback: FALLBACK,
    schema: { type: "string", summary: "A schema that the output, read as YAML or JSON, must match" },
    timeout: { type: "number", ...TIMEOUT_RANGE, summary: "Seconds to wait, in place of `render.query_timeout_s`" },
  },
  inline: "cell",
  effects: ["shell"],
  personal: true,
  gate: CORE.allowQueryShell,
  cacheable: true,
  resources: ({ command, schema }) => [
    { kind: "shell", value: command },
    ...(schema === undefined ? [] : [{ kind: "schema", value: schema } as const]),
  ],
}).loads(async () => (await import("./shell-directives.ts")).query);

export const agentDirective = directive({
  name: "agent",
  summary: "Run a shell command and show its output as markdown",
  details: "The command runs in the workspace. Output past `render.max_agent_bytes` is cut, with a mark.",
  example: '@agent "./scripts/status.sh" timeout=5 fallback="No status"',
  params: {
    command: COMMAND,
    timeout: { type: "number", ...TIMEOUT_RANGE, default: 10, summary: "Seconds to wait" },
    strip: { type: "boolean", default: true, summary: "Drop white space around the output" },
    fallback: FALLBACK,
  },
  effects: ["shell"],
  personal: true,
  gate: PROBES.allowAgentShell,
  resources: ({ command }) => [{ kind: "shell", value: command }],
  tool: { rename: { command: "agent" } },
}).loads(async () => (await import("./shell-directives.ts")).agent);

// It declares no `gate`, which would also ask for PERSEUS_ALLOW_DANGEROUS: the allowlist is the user's consent.
export const toolDirective = directive({
  name: "tool",
  summary: "Run a program from `tools.allowlist`, without a shell, and show its output as markdown",
  details:
    "Each argument must be in the entry's `allowed_args`, where an item that ends in `=` admits any value after it. A relative `path` starts at the workspace, where the program also runs. In your own config that means whichever workspace is being rendered, so prefer absolute paths there.",
  example: '@tool "lint" --format=short',
  params: {
    name: { type: "string", positional: true, required: true, summary: "The entry's name or path" },
    args: { type: "list", positional: true, summary: "Arguments for the program" },
  },
  effects: ["shell"],
  personal: true,
  cacheable: true,
  resources: ({ name, args }) => [{ kind: "shell", value: [name, ...args].join(" ") }],
  lint: async () => (await import("./tool-directive.ts")).lintTool,
}).loads(async () => (await import("./tool-directive.ts")).tool);

export const servicesDirective = directive({
  name: "services",
  aliases: ["svc"],
  summary: "Check URLs, Docker containers and commands, and show a table of what is up",
  details:
    "The body is a YAML list of at most 200 services, bare or under `services:`. Each has a `name` and one of `url`, `docker` and `command`. Docker needs no gate, and nor does a loopback URL, of which only the status code is shown. A URL on another machine needs `render.allow_remote_services_health`, and redirects are not followed. A command needs `render.allow_services_command` and PERSEUS_ALLOW_DANGEROUS=1. A service that is down keeps the table out of the cache but does not fail `--strict`; a check that was refused or is miswritten does. `@end` may be left out.",
  example: "@services\n- name: api\n  url: http://localhost:8080/health\n- name: db\n  docker: postgres\n@end",
  params: {},
  form: "yaml-block",
  effects: ["network", "shell"],
  personal: true,
  lint: async () => (await import("./services-directive.ts")).lintServices,
  cacheable: true,
}).loads(async () => (await import("./services-directive.ts")).services);

export const probes: Feature = {
  title: "Probes",
  directives: [queryDirective, agentDirective, toolDirective, servicesDirective],
  settings: Object.values(PROBES),
};
