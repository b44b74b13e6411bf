import type { Context } from "../../core/context.ts";
import { Failure } from "../../system/failure.ts";
import { REMOTE } from "./settings.ts";

export const SIGNATURE_HEADER = "x-perseus-signature";
const MIN_SECRET_LENGTH = 32;

const answering = new WeakSet<Context>();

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

/** Marks a render that another Perseus asked for. It asks no third, or two servers could ask each other for ever. */
export function markAnsweringPeer(ctx: Context): Context {
  answering.add(ctx);
  return ctx;
}

export function isAnsweringPeer(ctx: Context): boolean {
  return answering.has(ctx);
}
