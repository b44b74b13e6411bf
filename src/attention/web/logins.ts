// What lets a caller into the inbox. Each secret is one file, named for its hash, so the secret itself is never stored.

import { join } from "node:path";
import * as z from "zod/mini";
import type { Context } from "../../core/context.ts";
import { StoredJson } from "../../core/stored-json.ts";
import { Failure } from "../../system/failure.ts";
import { listNames } from "../../system/files.ts";
import { removeFile } from "../../system/writes.ts";
import { randomHex, sha256 } from "../../text/scalars.ts";
import { DAY_MS, HOUR_MS } from "../../text/time.ts";
import { keryxFolder } from "../board/places.ts";

const SECRET_BYTES = 32;

/** Browsers keep a cookie for 400 days at most. A script's token lasts until it is revoked. */
export const LIFETIME_MS = { link: HOUR_MS, cookie: 400 * DAY_MS, token: null } as const;

export type SecretKind = keyof typeof LIFETIME_MS;

/** `expires` is in epoch milliseconds. */
const loginShape = z.object({ kind: z.enum(["link", "cookie", "token"]), expires: z.nullable(z.number()) });
const LOGIN = new StoredJson({ version: 1, shape: loginShape });

function loginsFolder(ctx: Context): string {
  return join(keryxFolder(ctx), "logins");
}

function pathOf(secret: string, ctx: Context): string {
  return join(loginsFolder(ctx), `${sha256(secret)}.json`);
}

function storedPaths(ctx: Context): string[] {
  const folder = loginsFolder(ctx);
  return listNames(folder).flatMap((name) => (name.endsWith(".json") ? [join(folder, name)] : []));
}

function hasExpired({ expires }: z.infer<typeof loginShape>, now: number): boolean {
  return expires !== null && !(now < expires);
}

export function makeSecret(kind: SecretKind, ctx: Context): string {
  const now = ctx.now();
  for (const path of storedPaths(ctx)) {
    const login = LOGIN.read(path);
    if (login && hasExpired(login, now)) removeFile(path);
  }
  const secret = randomHex(SECRET_BYTES);
  const lifetime = LIFETIME_MS[kind];
  LOGIN.write(pathOf(secret, ctx), { kind, expires: lifetime && now + lifetime }, { disposable: false });
  return secret;
}

export function isValidSecret(kind: SecretKind, secret: string | null | undefined, ctx: Context): boolean {
  const login = secret ? LOGIN.read(pathOf(secret, ctx)) : undefined;
  return login?.kind === kind && !hasExpired(login, ctx.now());
}

export function makeLoginLink(inboxAddress: string, ctx: Context): string {
  const url = URL.parse(inboxAddress);
  if (!url || !/^https?:$/.test(url.protocol))
    throw new Failure(`the inbox's address is not a web address: ${inboxAddress}`, {
      hint: "Write --url or `keryx.inbox_url` as http://127.0.0.1:4173.",
      exitCode: 2,
    });
  return `${url.origin}${url.pathname.replace(/\/$/, "")}/login?code=${makeSecret("link", ctx)}`;
}

/** Uses up a login link. When two requests race for it, only the one that removes its file succeeds. */
export function spendLink(code: string, ctx: Context): boolean {
  return isValidSecret("link", code, ctx) && removeFile(pathOf(code, ctx));
}

/** Gives how many there were. */
export function revokeAll(ctx: Context): number {
  return storedPaths(ctx).filter((path) => removeFile(path)).length;
}
