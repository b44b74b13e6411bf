import type { Context } from "../../core/context.ts";
import type { ArgsOf, Report } from "../../core/definitions.ts";
import { plural } from "../../text/markdown.ts";
import { LOOP } from "../loop/settings.ts";
import type { loginCommand } from "./declarations.ts";
import { makeLoginLink, makeSecret, revokeAll } from "./logins.ts";

/** Unmasked, since the secret is the result. */
function secretReport(name: "link" | "token", secret: string): Report {
  return { data: { [name]: secret }, text: () => `${secret}\n`, verbatim: true };
}

export function login({ url, token }: ArgsOf<typeof loginCommand>, ctx: Context): Report {
  if (token) return secretReport("token", makeSecret("token", ctx));
  return secretReport("link", makeLoginLink(url ?? ctx.setting(LOOP.inboxUrl), ctx));
}

export function logout(_args: unknown, ctx: Context): Report {
  const revoked = revokeAll(ctx);
  return { data: { revoked }, text: () => `Revoked ${plural(revoked, "login")}.` };
}
