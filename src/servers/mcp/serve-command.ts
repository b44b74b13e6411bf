import type { Context } from "../../core/context.ts";
import type { ArgsOf } from "../../core/definitions.ts";
import { inputLines } from "../../system/streams.ts";
import { Channel, MAX_MESSAGE_BYTES } from "./channel.ts";
import type { serveCommand } from "./feature.ts";
import { lastResortProject, noProject, startingProject } from "./project.ts";
import { serverFactory } from "./server.ts";

async function serveStandardStreams(ctx: Context): Promise<void> {
  const channel = new Channel(serverFactory(ctx), (json) => ctx.host.stdout(`${json}\n`));
  if (ctx.host.isTerminal("stdin")) ctx.warn("waiting for an MCP client on standard input. See `perseus mcp config`.");
  for await (const line of inputLines(MAX_MESSAGE_BYTES)) {
    if (line === undefined) channel.refuse(`the message is over the limit of ${MAX_MESSAGE_BYTES} bytes`);
    else if (line.trim() !== "") channel.receive(line);
  }
  await channel.finish();
}

export async function serve({ transport, port }: ArgsOf<typeof serveCommand>, ctx: Context): Promise<undefined> {
  ctx.requireWorkspace();
  if (transport === "stdio") return void (await serveStandardStreams(ctx));
  // Any program may reach a port, so there a client's roots must not choose the folder.
  const project = startingProject(ctx) ?? lastResortProject(ctx);
  if (!project) throw noProject(ctx);
  const { serveHttp } = await import("./http.ts");
  await serveHttp(port, transport === "sse" ? "/sse" : "/mcp", ctx.inWorkspace(project));
}
