import { readdirSync } from "node:fs";
import type { ToolCall } from "./mock-model.ts";
import type { Trial } from "./trial.ts";

export interface Client {
  /** As in `templates/assistants/`. */
  name: string;
  package: string;
  version: string;
  /** Its npm package downloads the program from elsewhere, so it comes from conda-forge. */
  fromConda?: true;
  /** This version takes its skills or its servers only from the home folder. */
  needsUserInstall?: true;
  /** This version sets no variable for the commands that it runs. */
  unmarkedShell?: true;
  environment(modelUrl: string): Record<string, string>;
  /** Points it at the mock, and gives in the scratch home the consent that a person would give when asked. */
  prepare(trial: Trial): void | Promise<void>;
  ask(prompt: string): string[];
  /** Carries on the last conversation, in a client that can without a terminal or a login. */
  resume?(prompt: string): string[];
  /** For a client that goes on only where the prompt can be typed. */
  resumeInTerminal?(trial: Trial): string[];
  /** Ends what it leaves running. */
  stop?(trial: Trial): unknown;
  shell(command: string): ToolCall;
  /** Creates a file, in a client that has a tool for that. */
  write?(path: string): ToolCall;
  /** What the model calls a tool of the `perseus` server. */
  mcpTool(tool: string): Omit<ToolCall, "input">;
}

/** Codex trusts a hook by a hash that only its app server tells. */
async function codexHooks(trial: Trial): Promise<{ key: string; currentHash: string }[]> {
  const server = trial.start(["codex", "app-server"]);
  const send = (message: object): unknown => server.stdin.write(`${JSON.stringify(message)}\n`);
  send({ id: 1, method: "initialize", params: { clientInfo: { name: "check-clients", version: "1" } } });
  send({ method: "initialized" });
  send({ id: 2, method: "hooks/list", params: { cwds: trial.roots } });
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

/** In a terminal Codex starts an app server that outlives it, and notes each of that server's processes in a file. */
function stopCodexDaemon(trial: Trial): void {
  for (const file of new Bun.Glob(".codex/app-server-daemon/*.pid").scanSync({ cwd: trial.home, dot: true })) {
    const { pid } = JSON.parse(trial.read(`~/${file}`) || "{}");
    if (pid > 0) process.kill(pid);
  }
}

function forRoots(trial: Trial, value: unknown): object {
  return Object.fromEntries(trial.roots.map((root) => [root, value]));
}

/** Kilo is a fork of OpenCode. */
function openCodeFamily(name: string): Omit<Client, "package" | "version"> {
  return {
    name,
    // It fetches a package for its plugins, and without a network retries for over a minute.
    environment: () => ({
      [`${name.toUpperCase()}_DISABLE_MODELS_FETCH`]: "1",
      KILO_TELEMETRY_LEVEL: "off",
      npm_config_offline: "true",
    }),
    prepare(trial) {
      const options = { baseURL: `${trial.model.url}/v1`, apiKey: "mock" };
      const mock = { npm: "@ai-sdk/openai-compatible", options, models: { m: {} } };
      // On a busy machine, its snapshots and its other providers can take minutes.
      const quick = { snapshot: false, enabled_providers: ["mock"] };
      trial.merge(`~/.config/${name}/${name}.json`, { model: "mock/m", provider: { mock }, ...quick });
    },
    ask: (prompt) => [name, "run", "--title", "check", ...(name === "kilo" ? ["--auto"] : []), prompt],
    resume: (prompt) => [name, "run", "--continue", prompt],
    shell: (command) => ({ name: "bash", input: { command, description: "check" } }),
    write: (filePath) => ({ name: "write", input: { filePath, content: "x" } }),
    mcpTool: (tool) => ({ name: `perseus_${tool}` }),
  };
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
      trial.merge("~/.claude.json", { projects: forRoots(trial, { hasTrustDialogAccepted: true }) });
      trial.merge("~/.claude/settings.json", { enabledMcpjsonServers: ["perseus"] });
    },
    ask: (prompt) => ["claude", "-p", prompt, "--allowedTools", "mcp__perseus,Bash"],
    resume: (prompt) => ["claude", "--continue", "-p", prompt],
    shell: (command) => ({ name: "Bash", input: { command } }),
    write: (file_path) => ({ name: "Write", input: { file_path, content: "x" } }),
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
        ...trial.roots.map((root) => `[projects.${JSON.stringify(root)}]\ntrust_level = "trusted"`),
        /^\[mcp_servers\.perseus\]\n(?:\w.*\n?)*/m.exec(trial.read("~/.codex/config.toml"))?.[0] ?? "",
      ];
      trial.write("~/.codex/config.toml", config.join("\n"));
      for (const [key, currentHash] of new Map((await codexHooks(trial)).map((hook) => [hook.key, hook.currentHash]))) {
        config.push(`[hooks.state.${JSON.stringify(key)}]\ntrusted_hash = "${currentHash}"`);
      }
      trial.write("~/.codex/config.toml", config.join("\n"));
    },
    ask: (prompt) => ["codex", "exec", prompt],
    resume: (prompt) => ["codex", "exec", "resume", "--last", prompt],
    stop: stopCodexDaemon,
    shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
    mcpTool: (tool) => ({ name: tool, namespace: "mcp__perseus" }),
  },
  {
    name: "gemini-cli",
    package: "@google/gemini-cli",
    version: "0.72.0",
    environment: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "mock" }),
    prepare(trial) {
      trial.write("~/.gemini/trustedFolders.json", forRoots(trial, "TRUST_FOLDER"));
      trial.merge("~/.gemini/settings.json", {
        model: { name: "gemini-2.5-flash" },
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
      });
    },
    ask: (prompt) => ["gemini", "-m", "gemini-2.5-flash", "--yolo", "-p", prompt],
    resume: (prompt) => ["gemini", "--resume", "latest", "-p", prompt],
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    write: (file_path) => ({ name: "write_file", input: { file_path, content: "x" } }),
    mcpTool: (tool) => ({ name: `mcp_perseus_${tool}` }),
  },
  { ...openCodeFamily("opencode"), package: "opencode-ai", version: "1.19.5" },
  {
    name: "copilot",
    package: "@github/copilot",
    version: "1.0.102",
    environment: (url) => ({ COPILOT_OFFLINE: "true", COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_MODEL: "mock" }),
    prepare: (trial) => trial.write("~/.copilot/config.json", { trustedFolders: trial.roots }),
    ask: (prompt) => ["copilot", "--allow-all-tools", "-s", "-p", prompt],
    resume: (prompt) => ["copilot", "--allow-all-tools", "--continue", "-s", "-p", prompt],
    shell: (command) => ({ name: "bash", input: { command, description: "check" } }),
    write: (path) => ({ name: "create", input: { path, file_text: "x" } }),
    mcpTool: (tool) => ({ name: `perseus-${tool}` }),
  },
  {
    name: "cline",
    package: "cline",
    version: "3.0.76",
    environment: () => ({}),
    async prepare(trial) {
      await trial.run(
        "cline",
        "auth",
        "-p",
        "openai-compatible",
        "-k",
        "mock",
        "-m",
        "mock",
        "-b",
        `${trial.model.url}/v1`,
      );
    },
    ask: (prompt) => ["cline", "--act", "--auto-approve", "true", prompt],
    resumeInTerminal({ home }) {
      // An id starts with its time.
      const id = readdirSync(`${home}/.cline/data/sessions`).sort().at(-1) ?? "";
      return ["cline", "--act", "--auto-approve", "true", "--id", id];
    },
    stop: (trial) => trial.run("cline", "hub", "stop"),
    shell: (command) => ({ name: "run_commands", input: { commands: [command] } }),
    mcpTool: (tool) => ({ name: tool }),
  },
  {
    name: "continue",
    package: "@continuedev/cli",
    version: "1.5.47",
    unmarkedShell: true,
    needsUserInstall: true,
    environment: () => ({}),
    prepare(trial) {
      const model = {
        name: "mock",
        provider: "openai",
        model: "mock",
        apiKey: "mock",
        apiBase: `${trial.model.url}/v1`,
      };
      trial.merge("~/.continue/config.yaml", { name: "check", version: "1.0.0", schema: "v1", models: [model] });
    },
    ask: (prompt) => ["cn", "-p", "--auto", prompt],
    resume: (prompt) => ["cn", "-p", "--resume", prompt],
    shell: (command) => ({ name: "Bash", input: { command } }),
    write: (filepath) => ({ name: "Write", input: { filepath, content: "x" } }),
    mcpTool: (tool) => ({ name: tool }),
  },
  {
    name: "qwen-code",
    package: "@qwen-code/qwen-code",
    version: "0.24.4",
    environment: (url) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: "mock", OPENAI_MODEL: "mock" }),
    prepare(trial) {
      trial.merge("~/.qwen/settings.json", {
        security: { auth: { selectedType: "openai" } },
        privacy: { usageStatisticsEnabled: false },
        // Otherwise MCP tools are only named, until the model searches for them.
        tools: { toolSearch: { enabled: false } },
        memory: { enableManagedAutoMemory: false },
      });
    },
    ask: (prompt) => ["qwen", "--yolo", "-p", prompt],
    resume: (prompt) => ["qwen", "--continue", "-p", prompt],
    shell: (command) => ({ name: "run_shell_command", input: { command } }),
    write: (file_path) => ({ name: "write_file", input: { file_path, content: "x" } }),
    mcpTool: (tool) => ({ name: `mcp__perseus__${tool}` }),
  },
  { ...openCodeFamily("kilo"), package: "@kilocode/cli", version: "7.7.7" },
  {
    name: "pi",
    package: "@earendil-works/pi-coding-agent",
    version: "1.11.0",
    environment: () => ({ PI_OFFLINE: "1" }),
    prepare(trial) {
      const mock = {
        baseUrl: `${trial.model.url}/v1`,
        api: "openai-completions",
        apiKey: "mock",
        models: [{ id: "m" }],
      };
      trial.write("~/.pi/agent/models.json", { providers: { mock } });
      trial.write("~/.pi/agent/settings.json", {
        defaultProvider: "mock",
        defaultModel: "m",
        defaultProjectTrust: "always",
      });
    },
    ask: (prompt) => ["pi", "-p", prompt],
    resume: (prompt) => ["pi", "--continue", "-p", prompt],
    shell: (command) => ({ name: "bash", input: { command } }),
    write: (path) => ({ name: "write", input: { path, content: "x" } }),
    mcpTool: (tool) => ({ name: `mcp__perseus__${tool}` }),
  },
  {
    name: "crush",
    package: "crush",
    version: "0.46.1",
    fromConda: true,
    unmarkedShell: true,
    needsUserInstall: true,
    environment: () => ({ CRUSH_DISABLE_PROVIDER_AUTO_UPDATE: "1", CRUSH_DISABLE_METRICS: "1" }),
    prepare(trial) {
      const models = [{ id: "m", name: "m", context_window: 200_000, default_max_tokens: 1000 }];
      const mock = { type: "openai-compat", base_url: `${trial.model.url}/v1`, api_key: "mock", models };
      const model = { provider: "mock", model: "m" };
      trial.merge("~/.config/crush/crush.json", { providers: { mock }, models: { large: model, small: model } });
    },
    ask: (prompt) => ["crush", "run", "--quiet", prompt],
    shell: (command) => ({ name: "bash", input: { command, description: "check" } }),
    write: (file_path) => ({ name: "write", input: { file_path, content: "x" } }),
    mcpTool: (tool) => ({ name: `mcp_perseus_${tool}` }),
  },
  {
    name: "droid",
    package: `@factory/cli-${process.platform}-${process.arch}`,
    version: "0.225.2",
    environment: () => ({ FACTORY_DROID_AUTO_UPDATE_ENABLED: "false" }),
    prepare(trial) {
      const model = { model: "m", baseUrl: `${trial.model.url}/v1`, apiKey: "mock" };
      trial.merge("~/.factory/settings.json", {
        customModels: [{ ...model, displayName: "m", provider: "generic-chat-completion-api" }],
        sessionDefaultSettings: { model: "custom:m-0" },
      });
    },
    ask: (prompt) => ["droid", "exec", "-m", "custom:m-0", "--auto", "high", prompt],
    shell: (command) => ({
      name: "Execute",
      input: { command, summary: "check", riskLevel: "low", riskLevelReason: "check" },
    }),
    write: (file_path) => ({ name: "Create", input: { file_path, content: "x" } }),
    mcpTool: (tool) => ({ name: `perseus___${tool}` }),
  },
];
