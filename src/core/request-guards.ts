import { timingSafeEqual } from "node:crypto";
import { Failure } from "../system/failure.ts";
import { isLoopbackHost } from "../system/http.ts";

/** Who may talk to one of our servers. */
export interface Access {
  /** The address that it listens on. */
  host: string;
  token?: string | null;
}

/** Takes the same time wherever the two differ, and whatever their lengths. */
export function isSameSecret(given: string, expected: string): boolean {
  const digest = (text: string): Buffer => new Bun.CryptoHasher("sha256").update(text).digest();
  return timingSafeEqual(digest(given), digest(expected));
}

export function bearerToken(headers: Headers): string {
  return /^Bearer +(.+)$/i.exec(headers.get("authorization") ?? "")?.[1] ?? "";
}

/** A web page can point a name of its own at this machine, and would then be allowed to read the answers. */
export function isAllowedHost(headers: Headers, { host }: Access): boolean {
  const named = headers.get("host") ?? "";
  return isLoopbackHost(host) ? isLoopbackHost(named) : named !== "";
}

/** False when a browser says that another site's page made the request. Following a link to us is fine. */
export function isSameOrigin(headers: Headers): boolean {
  const origin = headers.get("origin");
  if (origin !== null) {
    const page = URL.parse(origin);
    return page !== null && page.host === URL.parse(`${page.protocol}//${headers.get("host")}`)?.host;
  }
  return !headers.get("sec-fetch-site")?.endsWith("-site") || headers.get("sec-fetch-dest") === "document";
}

/** The answer to a request that fails the Host, Origin or token check. Call it before reading `request.url`. */
export function requestRefusal({ headers }: Request, access: Access): Response | undefined {
  const unauthorized = (): Response =>
    Response.json({ error: "unauthorized" }, { status: 401, headers: { "www-authenticate": "Bearer" } });
  if (!isAllowedHost(headers, access)) return unauthorized();
  if (!isSameOrigin(headers)) return Response.json({ error: "cross-origin request" }, { status: 403 });
  return access.token && !isSameSecret(bearerToken(headers), access.token) ? unauthorized() : undefined;
}

/** Refuses to listen beyond this machine without a token, unless the user has said to. */
export function requireSafeBind({ host, token }: Access, allowInsecure: boolean, hint: string): void {
  if (isLoopbackHost(host) || token || allowInsecure) return;
  throw new Failure(`refusing to listen on non-loopback address ${host} without a token`, { hint, exitCode: 2 });
}
