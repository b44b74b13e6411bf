import { createMcpHandler, type Server } from "@modelcontextprotocol/server";
import type { Context } from "../../core/context.ts";
import { requestRefusal } from "../../core/request-guards.ts";
import { errorResponse, startServer } from "../../system/server.ts";
import { untilStopped } from "../../system/signals.ts";
import { findToken } from "../web/token.ts";
import { Channel, MAX_MESSAGE_BYTES } from "./channel.ts";
import { serverFactory } from "./server.ts";

const HOST = "127.0.0.1";
const MAX_EVENT_STREAMS = 100;

/** The transport of 2024-11-05: answers travel on an event stream, which first says where to post. */
function openEventStream(channels: Map<string, Channel>, factory: () => Server): Response {
  if (channels.size >= MAX_EVENT_STREAMS) return errorResponse(503, `${MAX_EVENT_STREAMS} streams are open already`);
  const id = crypto.randomUUID();
  const stream = new ReadableStream<Uint8Array>({
    start(controller) {
      const emit = (event: string, data: string): void => {
        if (channels.has(id)) controller.enqueue(Buffer.from(`event: ${event}\ndata: ${data}\n\n`));
      };
      channels.set(id, new Channel(factory, (json) => emit("message", json)));
      emit("endpoint", `/message?sessionId=${id}`);
    },
    cancel() {
      const channel = channels.get(id);
      channels.delete(id);
      return channel?.close();
    },
  });
  return new Response(stream, { headers: { "content-type": "text/event-stream" } });
}

export async function serveHttp(port: number, path: "/mcp" | "/sse", ctx: Context): Promise<void> {
  const access = { host: HOST, token: findToken(ctx).token };
  const factory = serverFactory(ctx);
  const streamable = createMcpHandler(factory);
  const channels = new Map<string, Channel>();
  const handle = async (request: Request): Promise<Response> => {
    const refused = requestRefusal(request, access);
    if (refused) return refused;
    const { pathname, searchParams } = new URL(request.url);
    if (pathname === "/mcp") return streamable.fetch(request);
    if (pathname === "/sse" && request.method === "GET") return openEventStream(channels, factory);
    if (pathname !== "/message" || request.method !== "POST")
      return errorResponse(404, "not found: the endpoint is /mcp");
    const json = await request.text();
    const channel = channels.get(searchParams.get("sessionId") ?? "");
    if (!channel) return errorResponse(404, "no such session: open /sse first, or post to /mcp");
    channel.receive(json);
    return new Response(null, { status: 202 });
  };
  const stopped = untilStopped();
  const warn = (message: string): void => ctx.warn(message);
  const server = startServer({ host: HOST, port, maxBodyBytes: MAX_MESSAGE_BYTES, handle, warn });
  ctx.host.stderr(`Serving MCP at ${server.url}${path}\n`);
  await stopped;
  await streamable.close();
  await server.stop();
}
