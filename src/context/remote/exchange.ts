import type { Context } from "../../core/context.ts";
import { parseRecord } from "../../core/json-lines.ts";
import { isSameSecret } from "../../core/request-guards.ts";
import { errorCode, Failure } from "../../system/failure.ts";
import { type HttpResponse, sendRequest } from "../../system/http.ts";
import { plural } from "../../text/markdown.ts";
import { requiredSecret, requireListed, requirePublic, tokenFor } from "./policy.ts";
import { REMOTE } from "./settings.ts";
import { SIGNATURE_HEADER, signatureOf } from "./store.ts";

const REDIRECTS = [301, 302, 303, 307, 308];

export interface RemoteContext {
  text: string;
  /** What the server calls its workspace. */
  workspace?: string;
  isSigned: boolean;
}

function redirectTarget(from: URL, { headers }: HttpResponse, ctx: Context): URL {
  const target = URL.parse(headers.get("location") ?? "about:blank", from.href);
  if (!target || (target.protocol !== "https:" && target.protocol !== from.protocol)) {
    throw new Failure(`${from.origin} redirects to a missing or less secure address`, { hint: "Check the server." });
  }
  requireListed(target, `the redirect to ${target.origin === from.origin ? "another path" : target.origin}`, ctx);
  return target;
}

async function follow(endpoint: URL, ctx: Context): Promise<HttpResponse> {
  const token = tokenFor(endpoint, ctx);
  const deadline = performance.now() + ctx.setting(REMOTE.timeout) * 1000;
  const secondsLeft = (): number => Math.max(0, deadline - performance.now()) / 1000;
  for (let url = endpoint, hops = 0; ; hops++) {
    await requirePublic(url, secondsLeft(), ctx);
    const response = await sendRequest(url, {
      headers: { accept: "application/json", ...(token && hops === 0 ? { authorization: `Bearer ${token}` } : {}) },
      timeoutSeconds: secondsLeft(),
      maxBytes: ctx.setting(REMOTE.maxBytes),
      verifyTls: ctx.setting(REMOTE.verifyTls),
    });
    if (response.status === 200) return response;
    if (!REDIRECTS.includes(response.status)) throw statusFailure(url, response.status, hops > 0);
    if (hops === ctx.setting(REMOTE.maxRedirects)) {
      throw new Failure(`${endpoint.origin} redirects more than ${plural(hops, "time")}`, {
        hint: `Use the final address, or raise \`${REMOTE.maxRedirects.key}\`.`,
      });
    }
    url = redirectTarget(url, response, ctx);
  }
}

/** The body is never shown: it would be foreign text outside the marking. */
function statusFailure(url: URL, status: number, wasRedirected: boolean): Failure {
  const tokenHint = wasRedirected
    ? "No token is sent after a redirect: use the final address."
    : `Name a variable that holds its token in \`${REMOTE.tokenVariable.key}\`.`;
  const hint = status === 401 ? tokenHint : "Check the address, and that `perseus render` works on that machine.";
  return new Failure(`${url.origin} answered with HTTP ${status}`, { hint });
}

/** Names the setting behind a limit. */
function withRemedy(error: unknown, endpoint: URL, ctx: Context): unknown {
  if (errorCode(error) === "EMSGSIZE") {
    return new Failure((error as Failure).message, { hint: `Raise \`${REMOTE.maxBytes.key}\`.` });
  }
  if (errorCode(error) !== "ETIMEDOUT") return error;
  return new Failure(`the request to ${endpoint.origin} timed out after ${ctx.setting(REMOTE.timeout)} s`, {
    hint: `Check the server, or raise \`${REMOTE.timeout.key}\`.`,
  });
}

/** The caller has checked `endpoint` against the allowlist; redirects are checked here. */
export async function readRemote(endpoint: URL, ctx: Context): Promise<RemoteContext> {
  const secret = requiredSecret(ctx);
  const { headers, body } = await follow(endpoint, ctx).catch((error) => {
    throw withRemedy(error, endpoint, ctx);
  });
  const signature = headers.get(SIGNATURE_HEADER)?.toLowerCase();
  if (secret && !isSameSecret(signature ?? "", signatureOf(body, secret))) {
    throw new Failure(`the answer from ${endpoint.origin} has ${signature ? "a wrong" : "no"} signature`, {
      hint: `Set the same \`${REMOTE.secret.key}\` on both machines.`,
    });
  }
  const { resolved, workspace } = parseRecord(new TextDecoder().decode(body)) ?? {};
  if (typeof resolved !== "string") {
    throw new Failure(`the answer from ${endpoint.origin} is not a Perseus context`, {
      hint: "Check that `perseus serve` runs at that address.",
    });
  }
  return { text: resolved, workspace: typeof workspace === "string" ? workspace : undefined, isSigned: !!secret };
}
