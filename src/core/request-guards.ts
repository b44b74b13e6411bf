import { timingSafeEqual } from "node:crypto";
import { Failure } from "../system/failure.ts";
import { hostName, isLoopbackHost } from "../system/http.ts";
import { errorResponse } from "../system/server.ts";

/** Who may talk to one of our servers. */
export interface Access {
  /** The address that it listens on. */
  host: string;
  token?: string | null;
  /** The other names that reach it. Without this list, a server that listens beyond loopback answers to any name. */
  proxies?: readonly string[];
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
export function isAllowedHost(headers: Headers, { host, proxies }: Access): boolean {
  const name = hostName(headers.get("host") ?? "");
  if (name === "") return false;
  if (!proxies && !isLoopbackHost(host)) return true;
  return isLoopbackHost(name) || [host, ...(proxies ?? [])].map(hostName).includes(name);
}

/** False when a browser says that another site's page made the request. Following a link to us is fine. */
export function isAllowedOrigin(headers: Headers, { proxies = [] }: Access): boolean {
  const origin = headers.get("origin");
  if (origin === null)
    return !headers.get("sec-fetch-site")?.endsWith("-site") || headers.get("sec-fetch-dest") === "document";
  const page = URL.parse(origin);
  // A proxy may put our own address in Host, while Origin still names the proxy.
  const ours = [URL.parse(`${page?.protocol}//${headers.get("host")}`)?.host, ...proxies.map(hostName)];
  return page !== null && page.host !== "" && ours.includes(page.host);
}

/** The answer to a request that fails the Host, Origin or token check. Call it before reading `request.url`. */
export function requestRefusal({ headers }: Request, access: Access): Response | undefined {
  const unauthorized = (): Response => errorResponse(401, "unauthorized", { "www-authenticate": "Bearer" });
  if (!isAllowedHost(headers, access)) return unauthorized();
  if (!isAllowedOrigin(headers, access)) return errorResponse(403, "cross-origin request");
  return access.token && !isSameSecret(bearerToken(headers), access.token) ? unauthorized() : undefined;
}

/** Refuses to listen beyond this machine without a token, unless the user has said to. */
export function requireSafeBind({ host, token }: Access, allowInsecure: boolean, hint: string): void {
  if (isLoopbackHost(host) || token || allowInsecure) return;
  throw new Failure(`refusing to listen on non-loopback address ${host} without a token`, { hint, exitCode: 2 });
}
