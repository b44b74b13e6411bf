import { InMemoryTransport, type JSONRPCMessage } from "@modelcontextprotocol/server";
import { type Check, error, ok, type Verdict } from "../../core/checks.ts";
import type { Context } from "../../core/context.ts";
import { plural } from "../../text/markdown.ts";
import { allowlists } from "./policy.ts";
import { serverFactory } from "./server.ts";

/** Asks a real server, in this process, for its tools. */
async function mcpServer(ctx: Context): Promise<Verdict> {
  // Read here, so that a broken config is reported as it is by the other checks.
  allowlists(ctx);
  const [client, served] = InMemoryTransport.createLinkedPair();
  const server = serverFactory(ctx)();
  await server.connect(served);
  const answer = new Promise<JSONRPCMessage>((resolve) => {
    client.onmessage = resolve;
  });
  await client.send({ jsonrpc: "2.0", id: 1, method: "tools/list" });
  const reply = await answer;
  await server.close();
  if ("result" in reply) return ok(`it lists ${plural((reply.result.tools as unknown[]).length, "tool")}`);
  return error("error" in reply ? reply.error.message : "it gave no list of tools", "Correct it and check again.");
}

export const CHECKS: readonly Check[] = [{ id: "mcp_server", label: "MCP server", run: mcpServer }];
