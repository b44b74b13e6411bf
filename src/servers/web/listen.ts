import { sharedSecret } from "../../context/remote/store.ts";
import type { Context } from "../../core/context.ts";
import type { ArgsOf } from "../../core/definitions.ts";
import { requireSafeBind } from "../../core/request-guards.ts";
import { isLoopbackHost } from "../../system/http.ts";
import { startServer } from "../../system/server.ts";
import { untilStopped } from "../../system/signals.ts";
import type { serveCommand } from "./feature.ts";
import { createHandler } from "./handler.ts";
import { SERVE } from "./settings.ts";
import { findToken } from "./token.ts";
import type { ViewAccess } from "./view.ts";

type ServeArgs = ArgsOf<typeof serveCommand> & { json?: boolean };

function chooseAccess(args: ServeArgs, ctx: Context): ViewAccess {
  const host = args.host || ctx.setting(SERVE.host);
  const { token, isTrusted } = findToken(ctx);
  requireSafeBind(
    // Anyone who can read the repository knows a token that came with it.
    { host, token: isTrusted ? token : null },
    args["i-understand-no-auth"] || ctx.setting(SERVE.allowInsecure),
    isTrusted
      ? "Set `serve.auth_token` (see --generate-token), or pass --i-understand-no-auth."
      : "This workspace's config has one: run `perseus trust allow` to accept it.",
  );
  return { host, token, showsOtherProjects: isTrusted && Boolean(token) };
}

export async function serveHttp(args: ServeArgs, ctx: Context): Promise<void> {
  const access = chooseAccess(args, ctx);
  // A secret that cannot sign is better reported now than to the first peer.
  sharedSecret(ctx);
  const stopped = untilStopped();
  const server = startServer({
    host: access.host,
    port: args.port,
    handle: createHandler(access, ctx),
    warn: (message) => ctx.warn(message),
  });
  if (!access.token && !isLoopbackHost(access.host)) ctx.warn("anyone who can reach this port can read the workspace");
  const facts = { url: server.url, port: server.port, workspace: ctx.workspace, token_required: !!access.token };
  const line = `Serving ${ctx.workspace} at ${server.url}/${access.token ? " (token required)" : ""}`;
  ctx.host.stdout(`${args.json ? JSON.stringify(facts) : line}\n`);
  await stopped;
  await server.stop();
}
