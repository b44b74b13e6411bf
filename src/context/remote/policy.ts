import type { Context } from "../../core/context.ts";
import { gateRefusal, gateRemedy } from "../../core/gates.ts";
import { addressesOf } from "../../system/addresses.ts";
import { Failure } from "../../system/failure.ts";
import { isLoopbackHost } from "../../system/http.ts";
import { isPrivateAddress, matchesEntry } from "./address.ts";
import { REMOTE } from "./settings.ts";
import { sharedSecret } from "./store.ts";

/** `subject` names the address in the refusal. */
export function requireListed(url: URL, subject: string, ctx: Context): void {
  const shut = gateRefusal(REMOTE.enabled, ctx) ?? gateRefusal(REMOTE.resolverEnabled, ctx);
  if (shut) throw shut;
  const lists = [REMOTE.allowlist, REMOTE.urlAllowlist];
  if (lists.flatMap((list) => ctx.setting(list)).some((entry) => matchesEntry(url, entry))) return;
  throw new Failure(`${subject} is not allowed by \`${REMOTE.allowlist.key}\``, {
    hint: lists.some((list) => ctx.config.awaitsTrust(list))
      ? "This workspace's config has a list: run `perseus trust allow` to accept it."
      : "Add it to that list in your global config.yaml.",
  });
}

export async function requirePublic({ hostname }: URL, timeoutSeconds: number, ctx: Context): Promise<void> {
  if (isLoopbackHost(hostname) || ctx.setting(REMOTE.allowInternal) || !ctx.setting(REMOTE.blockPrivate)) return;
  if (!(await addressesOf(hostname, timeoutSeconds)).some(isPrivateAddress)) return;
  throw new Failure(`${hostname} is at a private address`, { hint: gateRemedy(REMOTE.allowInternal, ctx) });
}

export function tokenFor(endpoint: URL, ctx: Context): string | undefined {
  const named = ctx.setting(REMOTE.tokenVariable) ?? {};
  const variable =
    typeof named === "string" ? named : Object.entries(named).find(([entry]) => matchesEntry(endpoint, entry))?.[1];
  if (!variable) return undefined;
  const token = ctx.host.env[variable]?.trim();
  if (token && /^[ -~]+$/.test(token)) return token;
  // The name stays out of the message: it may be a token that was pasted in its place.
  throw new Failure(`the variable that \`${REMOTE.tokenVariable.key}\` names holds no token`, {
    hint: "Set it to the server's `serve.auth_token`.",
  });
}

/** The secret that an answer must be signed with, if it must. */
export function requiredSecret(ctx: Context): string | undefined {
  if (!ctx.setting(REMOTE.verifySignatures)) return undefined;
  const secret = sharedSecret(ctx);
  if (secret || !ctx.config.isSet(REMOTE.verifySignatures)) return secret;
  throw new Failure(`\`${REMOTE.verifySignatures.key}\` is on, but there is no \`${REMOTE.secret.key}\``, {
    hint: "Set the same secret here and on the server.",
  });
}
