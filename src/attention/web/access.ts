// Who may talk to the inbox: its own page, once the browser is logged in, and scripts with a token.
import type { Context } from "../../core/context.ts";
import { bearerToken, isSameOrigin } from "../../core/request-guards.ts";
import { isLoopbackHost } from "../../system/http.ts";
import { sha256 } from "../../text/scalars.ts";
import { ApiError } from "./input.ts";
import { isValidSecret, LIFETIME_MS, makeSecret, spendLink } from "./logins.ts";

/** In lower case and without its port. */
export function hostName(host: string): string | undefined {
  return (URL.parse(`http://${host.trim()}`) ?? URL.parse(`http://[${host.trim()}]`))?.hostname;
}

export function checkSite({ headers }: Request, bound: string, proxies: ReadonlySet<string | undefined>): void {
  // A web page can point a name of its own at this machine, and would then be allowed to read the answers.
  const name = hostName(headers.get("host") ?? "localhost");
  if (!name || !(isLoopbackHost(name) || proxies.has(name) || name === hostName(bound)))
    throw new ApiError(403, "FORBIDDEN_HOST", "this host name is not allowed. Add it to KERYX_ALLOWED_HOSTS.");
  // A proxy may put our own address in Host, while Origin still names the proxy.
  const origin = URL.parse(headers.get("origin") ?? "");
  if (!isSameOrigin(headers) && !(origin && proxies.has(origin.host)))
    throw new ApiError(403, "FORBIDDEN_ORIGIN", "requests from other sites are refused");
}

/** A browser shares cookies between the ports of a host, so each state folder's inbox needs a name of its own. */
function cookieName(ctx: Context): string {
  return `keryx-${sha256(ctx.stateDir).slice(0, 8)}`;
}

export function isLoggedIn({ headers }: Request, ctx: Context): boolean {
  const cookie = new Bun.CookieMap(headers.get("cookie") ?? "").get(cookieName(ctx));
  return isValidSecret("cookie", cookie, ctx) || isValidSecret("token", bearerToken(headers), ctx);
}

/** Spends a link's code, and gives the `Set-Cookie` value that logs its browser in. */
export function cookieForLink(code: string, { headers }: Request, ctx: Context): string | undefined {
  if (!spendLink(code, ctx)) return undefined;
  // With no Path, the cookie covers the folder of the link, which is right under a proxy's path too.
  const attributes = [`Max-Age=${LIFETIME_MS.cookie / 1000}`, "HttpOnly", "SameSite=Strict"];
  if (headers.get("x-forwarded-proto") === "https") attributes.push("Secure");
  return [`${cookieName(ctx)}=${makeSecret("cookie", ctx)}`, ...attributes].join("; ");
}
