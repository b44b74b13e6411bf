import type { Context } from "../../core/context.ts";
import type { ArgsOf, Resolved } from "../../core/definitions.ts";
import type { AnyArgs } from "../../core/params.ts";
import type { Failure } from "../../system/failure.ts";
import { noteLine } from "../../text/markdown.ts";
import { endpointOf } from "./address.ts";
import { readRemote } from "./exchange.ts";
import type { perseusDirective } from "./feature.ts";
import { markForeign } from "./format.ts";
import { requiredSecret, requireListed } from "./policy.ts";

function listedEndpoint(typed: string, ctx: Context): URL {
  const endpoint = endpointOf(typed);
  requireListed(endpoint, endpoint.origin + new URL(typed).pathname.replace(/\/$/, ""), ctx);
  return endpoint;
}

export async function perseus({ url }: ArgsOf<typeof perseusDirective>, ctx: Context): Promise<Resolved> {
  if (ctx.isForPeer) return { text: noteLine("A third server's context is left out."), status: "fallback" };
  const endpoint = listedEndpoint(url, ctx);
  const context = await readRemote(endpoint, ctx);
  // Masked first, since some rules look at how a line begins.
  return markForeign({ ...context, text: ctx.redact(context.text) }, endpoint.origin);
}

export function lintPerseus({ url }: AnyArgs, ctx: Context): Failure[] {
  listedEndpoint(String(url), ctx);
  requiredSecret(ctx);
  return [];
}
