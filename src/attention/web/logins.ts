// What lets a caller into the inbox. Each secret is one file, named for its hash, so the secret itself is never stored.
import { join } from "node:path";
import type { Context } from "../../core/context.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import { Failure } from "../../system/failure.ts";
import { listNames } from "../../system/files.ts";
import { removeFile, writeFile } from "../../system/writes.ts";
import { randomHex, sha256 } from "../../text/scalars.ts";
import { DAY_MS, HOUR_MS } from "../../text/time.ts";
import { keryxFolder } from "../board/places.ts";

const LOGIN_FORMAT = 1;
const SECRET_BYTES = 32;

/** Browsers keep a cookie for 400 days at most. A script's token lasts until it is revoked. */
export const LIFETIME_MS = { link: HOUR_MS, cookie: 400 * DAY_MS, token: null } as const;

export type SecretKind = keyof typeof LIFETIME_MS;

interface Login {
  version: number;
  kind: SecretKind;
  /** Epoch milliseconds. */
  expires: number | null;
}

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

/** A damaged record lets nobody in. */
function readLogin(path: string): Login | undefined {
  try {
    const login = JSON.parse(readTextIfPresent(path) ?? "{}");
    return login.version === LOGIN_FORMAT ? login : undefined;
  } catch {
    return undefined;
  }
}

function hasExpired({ expires }: Login, now: number): boolean {
  return expires !== null && !(now < expires);
}

export function makeSecret(kind: SecretKind, ctx: Context): string {
  const now = ctx.now();
  for (const path of storedPaths(ctx)) {
    const login = readLogin(path);
    if (login && hasExpired(login, now)) removeFile(path);
  }
  const secret = randomHex(SECRET_BYTES);
  const lifetime = LIFETIME_MS[kind];
  const login: Login = { version: LOGIN_FORMAT, kind, expires: lifetime && now + lifetime };
  writeFile(pathOf(secret, ctx), `${JSON.stringify(login)}\n`, { private: true });
  return secret;
}

export function isValidSecret(kind: SecretKind, secret: string | null | undefined, ctx: Context): boolean {
  const login = secret ? readLogin(pathOf(secret, ctx)) : undefined;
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

/** Of two that race for a link, only one removes its file. */
export function spendLink(code: string, ctx: Context): boolean {
  return isValidSecret("link", code, ctx) && removeFile(pathOf(code, ctx));
}

/** Gives how many there were. */
export function revokeAll(ctx: Context): number {
  return storedPaths(ctx).filter((path) => removeFile(path)).length;
}
