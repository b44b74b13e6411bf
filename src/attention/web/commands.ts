import type { Context } from "../../core/context.ts";
import type { ArgsOf } from "../../core/definitions.ts";
import { isPerson } from "../../core/person.ts";
import { describeError, Failure } from "../../system/failure.ts";
import { isLoopbackHost } from "../../system/http.ts";
import { withScratchFolder } from "../../system/scratch-folder.ts";
import { startServer } from "../../system/server.ts";
import { untilStopped } from "../../system/signals.ts";
import { withInbox } from "../cards/store.ts";
import { LOOP } from "../loop/settings.ts";
import type { demoCommand, serveCommand } from "./declarations.ts";
import { createHandler, INBOX_HEADERS } from "./handler.ts";
import { makeLoginLink } from "./logins.ts";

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

/** A cookie counts under one host name only, so the link names the address that pushes link to. */
function startingLink(serverUrl: string, ctx: Context): string | undefined {
  if (!isPerson(ctx.host.env)) return undefined;
  return makeLoginLink(ctx.config.isSet(LOOP.inboxUrl) ? ctx.setting(LOOP.inboxUrl) : serverUrl, ctx);
}

function greeting(url: string, board: string, link: string | undefined): string {
  const login = link
    ? `Open this link once to log your browser in: ${link}`
    : `To log a browser in, a person runs \`perseus keryx login --url ${url}\` in a terminal of their own.`;
  return `The inbox is at ${url}/ (${board} board). Ctrl-C stops it.\n${login}`;
}

async function listen(ctx: Context, { host, port, isDemo, json }: Listening, stopped: Promise<void>): Promise<void> {
  // A board that cannot be opened is better reported now than on the page.
  const board = await withInbox(ctx, async (inbox) => inbox.board.kind);
  const server = startServer({
    host,
    port,
    handle: createHandler(ctx, host, isDemo),
    headers: INBOX_HEADERS,
    warn: (message) => ctx.warn(message),
  });
  try {
    const { url } = server;
    const link = isDemo ? undefined : startingLink(url, ctx);
    const text = isDemo
      ? `A demo inbox is at ${url}/ and runs nothing real. Ctrl-C stops it and removes its board.`
      : greeting(url, board, link);
    ctx.host.stdout(`${json ? JSON.stringify({ url, port: server.port, board, link }) : text}\n`);
    await stopped;
  } finally {
    await server.stop();
  }
}

export async function serve(args: ArgsOf<typeof serveCommand> & { json?: boolean }, ctx: Context): Promise<undefined> {
  ctx.requireWorkspace();
  const host = args.host || ctx.host.env.HOST || DEFAULT_HOST;
  const port = args.port ?? portFrom(ctx.host.env.PORT);
  if (!isLoopbackHost(host)) {
    if (!args["i-understand-no-auth"])
      throw new Failure(`refusing to listen on ${host}${args.host ? "" : " (from HOST)"}: the inbox has no TLS`, {
        hint: "Pass --host 127.0.0.1, or --i-understand-no-auth on a private network.",
        exitCode: 2,
      });
    ctx.warn("anyone who can read this network's traffic can copy a login");
  }
  await listen(ctx, { host, port, isDemo: false, json: args.json }, untilStopped());
}

export async function demo(args: ArgsOf<typeof demoCommand> & { json?: boolean }, ctx: Context): Promise<undefined> {
  const { openDemo, pretendToWork } = await import("./demo.ts");
  const stopped = untilStopped();
  await withScratchFolder("perseus-demo-", async (folder) => {
    const sandbox = await openDemo(ctx, folder);
    const worker = setInterval(
      () => withInbox(sandbox, pretendToWork).catch((error) => ctx.warn(describeError(error))),
      PRETEND_WORK_MS,
    );
    try {
      await listen(sandbox, { host: DEFAULT_HOST, port: args.port, isDemo: true, json: args.json }, stopped);
    } finally {
      clearInterval(worker);
    }
  });
}
