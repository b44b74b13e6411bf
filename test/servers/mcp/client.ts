import { afterEach } from "bun:test";
import { Client, SSEClientTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { BINARY, useSandboxes } from "../../support/sandbox.ts";

/** As `useSandboxes`, with a workspace that a server takes for a project. */
export function useProjects() {
  const sandbox = useSandboxes();
  return (files = {}) => sandbox({ ".perseus/.gitkeep": "", ...files });
}

/** Call once in a test file. Its servers are the built binary, and are stopped after each test. */
export function useClients() {
  const cleanups = [];
  afterEach(async () => {
    for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
  });

  async function listen(box, transport, env = {}) {
    const child = box.start(["mcp", "serve", "--transport", transport, "--port", "0"], { env });
    cleanups.push(() => {
      child.kill();
      return child.exited;
    });
    const { value } = await child.stderr.getReader().read();
    return new URL(/http:\S+/.exec(Buffer.from(value).toString())[0]);
  }

  async function open(box, transport, env, token) {
    if (transport === "stdio") {
      const options = { cwd: box.cwd, env: { ...box.env, ...env }, stderr: "ignore" };
      return new StdioClientTransport({ command: BINARY, args: ["mcp", "serve"], ...options });
    }
    const Transport = transport === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
    return new Transport(await listen(box, transport, env), { authProvider: token && { token: async () => token } });
  }

  async function connect(box, { transport = "stdio", env = {}, token, newest = false, roots, name = "test" } = {}) {
    const options = {
      ...(newest && { versionNegotiation: { mode: "auto" } }),
      ...(roots && { capabilities: { roots: {} } }),
    };
    const client = new Client({ name, version: "1" }, options);
    if (roots) client.setRequestHandler("roots/list", () => ({ roots: roots.map((uri) => ({ uri })) }));
    await client.connect(await open(box, transport, env, token));
    cleanups.push(() => client.close());
    return {
      client,
      names: async () => (await client.listTools()).tools.map(({ name }) => name.replace("perseus_", "")),
      async call(name, args = {}) {
        const result = await client.callTool({ name: `perseus_${name}`, arguments: args });
        return { ...result, text: result.content[0].text, isError: result.isError ?? false };
      },
    };
  }

  return { connect, listen };
}
