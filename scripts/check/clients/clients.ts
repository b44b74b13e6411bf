import type { ToolCall } from "./mock-model.ts";
import type { Trial } from "./trial.ts";

export interface Client {
  /** As in `templates/assistants/`. */
  name: string;
  package: string;
  version: string;
  environment(modelUrl: string): Record<string, string>;
  /** Points it at the mock, and gives in the scratch home the consent that a person would give when asked. */
  prepare(trial: Trial): void | Promise<void>;
  ask(prompt: string): string[];
  /** What the model calls a tool of the `perseus` server. */
  mcpTool(tool: string): Omit<ToolCall, "input">;
}

/** Codex trusts a hook by a hash that only its app server tells. */
async function codexHooks(trial: Trial): Promise<{ key: string; currentHash: string }[]> {
  const server = trial.start(["codex", "app-server"]);
  const send = (message: object): unknown => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "check-clients", version: "1" } } });
  send({ method: "initialized" });
  send({ id: 2, method: "hooks/list", params: { cwds: [trial.project] } });
  await server.stdin.flush();
  let output = "";
  for await (const chunk of server.stdout) {
    output += Buffer.from(chunk).toString();
    const lines = output.split("\n").slice(0, -1);
    const reply = lines.map((line) => JSON.parse(line)).find(({ id }) => id === 2);
    if (!reply) continue;
    server.stdin.end();
    await server.exited;
    return reply.result.data.flatMap(({ hooks }) => hooks);
  }
  throw new Error("`codex app-server` did not list its hooks");
}

export const CLIENTS: Client[] = [
  {
    name: "claude-code",
    package: "@anthropic-ai/claude-code",
    version: "2.1.358",
    environment: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "mock",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      // Otherwise MCP tools are only named, until the model searches for them.
      ENABLE_TOOL_SEARCH: "false",
    }),
    prepare(trial) {
      trial.write("~/.claude.json", { projects: { [trial.project]: { hasTrustDialogAccepted: true } } });
      trial.write("~/.claude/settings.json", { enabledMcpjsonServers: ["perseus"] });
    },
    ask: (prompt) => ["claude", "-p", prompt, "--allowedTools", "mcp__perseus"],
    mcpTool: (tool) => ({ name: `mcp__perseus__${tool}` }),
  },
  {
    name: "codex",
    package: "@openai/codex",
    version: "0.177.3",
    environment: () => ({}),
    async prepare(trial) {
      const config = [
        'model = "mock"\nmodel_provider = "mock"',
        `[model_providers.mock]\nname = "mock"\nbase_url = "${trial.model.url}/v1"\nwire_api = "responses"`,
        `[projects.${JSON.stringify(trial.project)}]\ntrust_level = "trusted"`,
      ];
      trial.write("~/.codex/config.toml", config.join("\n"));
      for (const { key, currentHash } of await codexHooks(trial)) {
        config.push(`[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"`);
      }
      trial.write("~/.codex/config.toml", config.join("\n"));
    },
    ask: (prompt) => ["codex", "exec", prompt],
    mcpTool: (tool) => ({ name: tool, namespace: "mcp__perseus" }),
  },
  {
    name: "gemini-cli",
    package: "@google/gemini-cli",
    version: "0.72.0",
    environment: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "mock" }),
    prepare(trial) {
      trial.write("~/.gemini/trustedFolders.json", { [trial.project]: "TRUST_FOLDER" });
      trial.write("~/.gemini/settings.json", {
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
      });
    },
    ask: (prompt) => ["gemini", "-m", "gemini-2.5-flash", "--yolo", "-p", prompt],
    mcpTool: (tool) => ({ name: `mcp_perseus_${tool}` }),
  },
  {
    name: "opencode",
    package: "opencode-ai",
    version: "1.19.5",
    // It fetches a package for its plugins, and without a network retries for over a minute.
    environment: () => ({ OPENCODE_DISABLE_MODELS_FETCH: "1", npm_config_offline: "true" }),
    prepare(trial) {
      const options = { baseURL: `${trial.model.url}/v1`, apiKey: "mock" };
      const mock = { npm: "@ai-sdk/openai-compatible", options, models: { m: {} } };
      trial.write("~/.config/opencode/opencode.json", { model: "mock/m", provider: { mock } });
    },
    ask: (prompt) => ["opencode", "run", "--title", "check", prompt],
    mcpTool: (tool) => ({ name: `perseus_${tool}` }),
  },
];
