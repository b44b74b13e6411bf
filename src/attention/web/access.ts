// Who may talk to the inbox: its own page, once the browser is logged in, and scripts with a token.
import type { Context } from "../../core/context.ts";
import { type Access, bearerToken, isAllowedHost, isAllowedOrigin } from "../../core/request-guards.ts";
import { sha256 } from "../../text/scalars.ts";
import { ApiError } from "./input.ts";
import { isValidSecret, LIFETIME_MS, makeSecret, spendLink } from "./logins.ts";

export function checkSite({ headers }: Request, access: Access): void {
  if (!isAllowedHost(headers, access))
    throw new ApiError(403, "FORBIDDEN_HOST", "this host name is not allowed. Add it to KERYX_ALLOWED_HOSTS.");
  if (!isAllowedOrigin(headers, access))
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
