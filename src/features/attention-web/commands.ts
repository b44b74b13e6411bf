import type { Context } from "../../core/context.ts";
import type { ArgsOf } from "../../core/definitions.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { isLoopbackHost } from "../../system/http.ts";
import { withScratchFolder } from "../../system/scratch-folder.ts";
import { startServer } from "../../system/server.ts";
import { untilStopped } from "../../system/signals.ts";
import { withDesk } from "../attention/store.ts";
import type { demoCommand, serveCommand } from "./feature.ts";
import { createHandler } from "./handler.ts";

const DEFAULT_HOST = "127.0.0.1";
const DEFAULT_PORT = 4173;
const PRETEND_WORK_MS = 1500;

interface Listening {
  host: string;
  port: number;
  isDemo: boolean;
  json: boolean | undefined;
}

function portFrom(written: string | undefined): number {
  if (!written) return DEFAULT_PORT;
  if (/^\d{1,5}$/.test(written.trim()) && Number(written) <= 65_535) return Number(written);
  throw new Failure(`PORT is not a port: ${written}`, { hint: "Use 0 to 65535, or pass --port.", exitCode: 2 });
}

async function listen(ctx: Context, { host, port, isDemo, json }: Listening, stopped: Promise<void>): Promise<void> {
  // A board that cannot be opened is better reported now than on the page.
  const board = await withDesk(ctx, async (desk) => desk.board.kind);
  const server = startServer({
    host,
    port,
    handle: createHandler(ctx, host, isDemo),
    onError: (error) => ctx.warn(`a request failed: ${describeError(error)}`),
  });
  const line = isDemo
    ? `A demo inbox is at ${server.url}/ and runs nothing real. Ctrl-C stops it and removes its board.`
    : `The inbox is at ${server.url}/ (${board} board). Ctrl-C stops it.`;
  ctx.host.stdout(`${json ? JSON.stringify({ url: server.url, port: server.port, board }) : line}\n`);
  await stopped;
  await server.stop();
}

export async function serve(args: ArgsOf<typeof serveCommand> & { json?: boolean }, ctx: Context): Promise<undefined> {
  ctx.requireWorkspace();
  const host = args.host || ctx.host.env.HOST || DEFAULT_HOST;
  const port = args.port ?? portFrom(ctx.host.env.PORT);
  if (!isLoopbackHost(host)) {
    if (!args["i-understand-no-auth"])
      throw new Failure(`refusing to listen on ${host}${args.host ? "" : " (from HOST)"}: the inbox has no login`, {
        hint: "Pass --host 127.0.0.1, or --i-understand-no-auth on a private network.",
        exitCode: 2,
      });
    ctx.warn("anyone who can reach this port can approve cards");
  }
  await listen(ctx, { host, port, isDemo: false, json: args.json }, untilStopped());
}

export async function demo(args: ArgsOf<typeof demoCommand> & { json?: boolean }, ctx: Context): Promise<undefined> {
  const { openDemo, pretendToWork } = await import("./demo.ts");
  const stopped = untilStopped();
  await withScratchFolder("perseus-demo-", async (folder) => {
    const sandbox = await openDemo(ctx, folder);
    const worker = setInterval(
      () => withDesk(sandbox, pretendToWork).catch((error) => ctx.warn(describeError(error))),
      PRETEND_WORK_MS,
    );
    try {
      await listen(sandbox, { host: DEFAULT_HOST, port: args.port, isDemo: true, json: args.json }, stopped);
    } finally {
      clearInterval(worker);
    }
  });
}
