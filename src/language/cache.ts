import { join } from "node:path";
import type { Context } from "../core/context.ts";
import { CORE } from "../core/core-settings.ts";
import type { Call } from "../core/definitions.ts";
import { isMap, isNumber, isText, StoredJson } from "../core/stored-json.ts";
import { VERSION } from "../core/version.ts";
import { describeError } from "../system/failure.ts";
import { fileFacts, listFolder, readBytes } from "../system/files.ts";
import { sha256 } from "../text/scalars.ts";
import type { CacheSpec } from "./bind.ts";

const ENTRY = new StoredJson<CacheEntry & { stored: number; expires: number }>({
  version: 1,
  shape: { stored: isNumber, value: isText, depends: (list) => Array.isArray(list) && list.every(isMap) },
});
/** Larger files are told apart by size and time, which costs less than reading them. */
const MAX_HASHED_BYTES = 4 * 1024 * 1024;

type DependencyKind = Parameters<Call["dependOn"]>[0];

export interface Dependency {
  kind: DependencyKind;
  value: string;
  digest: string;
}

interface CacheEntry {
  value: string;
  depends: Dependency[];
}

function stateOf(kind: DependencyKind, value: string, ctx: Context): string | Uint8Array {
  if (kind === "env") return JSON.stringify(ctx.host.env[value] ?? null);
  const facts = fileFacts(value);
  if (!facts) return "\0missing";
  if (facts.isDirectory()) {
    const names =
      kind === "directory" ? listFolder(value).map((entry) => entry.name + (entry.isDirectory() ? "/" : "")) : [];
    return `\0folder\0${names.sort().join("\0")}`;
  }
  return facts.isFile() && facts.size <= MAX_HASHED_BYTES
    ? readBytes(value, MAX_HASHED_BYTES)
    : `\0${facts.size}:${facts.mtimeMs}`;
}

export function fingerprint(kind: DependencyKind, value: string, ctx: Context): Dependency {
  try {
    return { kind, value, digest: sha256(stateOf(kind, value, ctx)) };
  } catch {
    return { kind, value, digest: "unreadable" };
  }
}

/** The gates and config are part of the key: a result must not outlive the permission that produced it. */
export function cacheKey(identity: unknown, ctx: Context): string {
  const { global, local } = ctx.config;
  const permissions = [
    global.text,
    local.text,
    local.text !== "" && ctx.config.isTrusted(),
    ctx.host.env.PERSEUS_ALLOW_DANGEROUS,
  ];
  return sha256(JSON.stringify([VERSION, identity, ctx.workspace, permissions]));
}

/** Seconds on disk. Zero keeps a result out of the disk cache. */
export function diskLifetime({ mode, ttl }: CacheSpec, ctx: Context): number {
  if (mode === "session" || mode === "mock") return 0;
  return ttl ?? (mode === "nofingerprint" ? 0 : ctx.setting(CORE.persistTtl));
}

function entryPath(key: string, ctx: Context): string {
  return join(ctx.setting(CORE.cacheDir), `${key}.json`);
}

/** A damaged, expired or outdated entry is a miss. */
export function readEntry(key: string, spec: CacheSpec, ctx: Context): CacheEntry | undefined {
  const entry = ENTRY.read(entryPath(key, ctx));
  if (!entry) return undefined;
  // Age is set against this use's lifetime, so that shortening `ttl=` takes effect at once.
  const age = ctx.now() / 1000 - entry.stored;
  if (age < 0 || age >= diskLifetime(spec, ctx)) return undefined;
  const isCurrent = ({ kind, value, digest }: Dependency): boolean => fingerprint(kind, value, ctx).digest === digest;
  return spec.mode === "nofingerprint" || entry.depends.every(isCurrent) ? entry : undefined;
}

export function writeEntry(key: string, entry: CacheEntry, spec: CacheSpec, ctx: Context): void {
  const stored = ctx.now() / 1000;
  try {
    ENTRY.write(entryPath(key, ctx), { ...entry, stored, expires: stored + diskLifetime(spec, ctx) });
  } catch (error) {
    ctx.warn(`a result was not cached: ${describeError(error)}`);
  }
}
