import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";
import { REMOTE } from "./settings.ts";

export const SIGNATURE_HEADER = "x-perseus-signature";
const MIN_SECRET_LENGTH = 32;

export function sharedSecret(ctx: Context): string | undefined {
  const secret = ctx.setting(REMOTE.secret) || undefined;
  if (secret === undefined || secret.length >= MIN_SECRET_LENGTH) return secret;
  throw new Failure(`\`${REMOTE.secret.key}\` is shorter than ${MIN_SECRET_LENGTH} characters`, {
    hint: "`perseus serve --generate-token` prints a value to use on both machines.",
  });
}

export function signatureOf(body: string | Uint8Array, secret: string): string {
  return new Bun.CryptoHasher("sha256", secret).update(body).digest("hex");
}
