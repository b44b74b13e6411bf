import { command, type Feature } from "../../core/definitions.ts";
import { MCP } from "./settings.ts";

export const serveCommand = command({
  name: "mcp serve",
  summary: "Offer the context, memory, tasks and messages to an assistant as MCP tools",
  details:
    "`http` and `sse` both listen on 127.0.0.1, serve `/mcp` and the older `/sse`, and ask for `serve.auth_token` when it is set.",
  example: "perseus mcp serve\nperseus mcp serve --transport http --port 8420",
  params: {
    transport: { type: "string", choices: ["stdio", "http", "sse"], default: "stdio", summary: "How clients connect" },
    port: { type: "integer", min: 0, max: 65_535, default: 8420, summary: "For `http` and `sse`; 0 takes a free one" },
  },
}).loads(async () => (await import("./serve-command.ts")).serve);

const configCommand = command({
  name: "mcp config",
  summary: "Print the JSON that adds this workspace's server to an MCP client",
  details: "It holds absolute paths, for clients that start outside the project. `perseus install` wires the others.",
  example: "perseus mcp config",
  params: {},
}).loads(async () => (await import("./config-command.ts")).config);

export const mcp: Feature = {
  title: "Serving",
  checks: async () => (await import("./checks.ts")).CHECKS,
  commands: [serveCommand, configCommand],
  settings: Object.values(MCP),
};
