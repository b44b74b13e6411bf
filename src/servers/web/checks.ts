import { type Check, error, ok, unused, type Verdict, warn } from "../../core/checks.ts";
import type { Context } from "../../core/context.ts";
import { isLoopbackHost } from "../../system/http.ts";
import { SERVE } from "./settings.ts";

function serveAddress(ctx: Context): Verdict {
  const host = ctx.setting(SERVE.host);
  if (isLoopbackHost(host)) return unused(host);
  if (ctx.setting(SERVE.token)) return ok(`${host}, with a token`);
  const remedy = "Set `serve.bind_host: 127.0.0.1`, or set `serve.auth_token` from `perseus serve --generate-token`.";
  return ctx.setting(SERVE.allowInsecure)
    ? warn(`${host} with no token, so anyone who reaches it can read the context`, remedy)
    : error(`${host} with no token, which \`serve\` refuses`, remedy);
}

export const CHECKS: readonly Check[] = [{ id: "serve_loopback_only", label: "serve address", run: serveAddress }];
