import { Failure } from "../../system/failure.ts";
import { readConfig } from "../../text/config-edit.ts";
import { isJsonMap, type Json } from "../../text/key-path.ts";
import { sha256 } from "../../text/scalars.ts";

export const MANIFEST = ".perseus/agents.lock.json";
const VERSION = 1;

/** What the last sync wrote. It is committed, so it may come from anyone: it proves nothing but a digest. */
export interface Manifest {
  targets: string[];
  /** Not served until they are named again, whatever signs of them the project shows. */
  dropped: string[];
  /** Digests by path from the top of the workspace. */
  files: Map<string, string>;
  /** Digests of MCP entries, by `PATH#NAME`. */
  servers: Map<string, string>;
  /** Digests of the hook that guards agents' tools, by the path of its file. */
  hooks: Map<string, string>;
}

/** Git may check text out with CRLF, which is no edit. */
export function digestOf(bytes: Uint8Array): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const isCrlfText = buffer.includes(13) && !buffer.includes(0);
  return sha256(isCrlfText ? Buffer.from(buffer.toString("latin1").replaceAll("\r\n", "\n"), "latin1") : bytes).slice(
    0,
    32,
  );
}

function sortedMap<T>(entries: Iterable<[string, T]>): Record<string, T> {
  return Object.fromEntries([...entries].sort(([a], [b]) => (a < b ? -1 : 1)));
}

/** Layout and the order of keys are no edit. */
export function digestOfEntry(entry: Json): string {
  return digestOf(
    Buffer.from(JSON.stringify(entry, (_, value) => (isJsonMap(value) ? sortedMap(Object.entries(value)) : value))),
  );
}

export function parseManifest(text: string): Manifest {
  const refuse = (problem: string, hint: string): Failure => new Failure(problem, { place: { file: MANIFEST }, hint });
  const damaged = "Restore it from git, or delete it and run `perseus agents sync --force`.";
  if (/^<{7} /m.test(text))
    throw refuse("it holds a merge conflict", "Keep either side, then run `perseus agents sync --force`.");
  let data: Json;
  try {
    data = JSON.parse(text.trim() || "{}");
  } catch {
    // This reader names the line.
    data = readConfig(text, MANIFEST);
  }
  const {
    version = VERSION,
    targets = [],
    dropped = [],
    files = {},
    servers = {},
    hooks = {},
  } = isJsonMap(data) ? data : { files: null };
  if (version !== VERSION)
    throw refuse(`its version is ${JSON.stringify(version)}, not ${VERSION}`, "Upgrade Perseus.");
  if (
    !Array.isArray(targets) ||
    !Array.isArray(dropped) ||
    !isJsonMap(files) ||
    !isJsonMap(servers) ||
    !isJsonMap(hooks)
  )
    throw refuse("it is damaged", damaged);
  const digests = (map: object): Map<string, string> => new Map(Object.entries(map));
  return {
    targets: targets.map(String),
    dropped: dropped.map(String),
    files: digests(files),
    servers: digests(servers),
    hooks: digests(hooks),
  };
}

export function formatManifest({ targets, dropped, files, servers, hooks }: Manifest): string {
  const unserved = [...new Set(dropped)].filter((name) => !targets.includes(name)).sort();
  const data = {
    version: VERSION,
    targets: targets.toSorted(),
    dropped: unserved.length > 0 ? unserved : undefined,
    files: sortedMap(files),
    servers: sortedMap(servers),
    hooks: hooks.size > 0 ? sortedMap(hooks) : undefined,
  };
  return `${JSON.stringify(data, null, 2)}\n`;
}
