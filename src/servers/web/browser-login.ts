// A browser cannot add a bearer token to a page that it opens, but it will ask for a password and send that.
import { type Access, isAllowedHost, isSameSecret, requestRefusal } from "../../core/request-guards.ts";

function basicPassword(headers: Headers): string {
  const encoded = /^Basic +(\S+)$/i.exec(headers.get("authorization") ?? "")?.[1] ?? "";
  return /^[^:]*:(.*)$/s.exec(Buffer.from(encoded, "base64").toString())?.[1] ?? "";
}

/** As `requestRefusal`, but the token may also come as the password of any user name. */
export function refusalOrLogin(request: Request, access: Access): Response | undefined {
  const { headers } = request;
  const hasPassword = access.token && isSameSecret(basicPassword(headers), access.token);
  const refusal = requestRefusal(request, hasPassword ? { host: access.host } : access);
  // No password is asked for under a refused `Host`, or the user would type it into another site's prompt.
  if (refusal?.status === 401 && isAllowedHost(headers, access) && headers.get("accept")?.includes("text/html")) {
    refusal.headers.set("www-authenticate", 'Basic realm="Perseus"');
  }
  return refusal;
}
