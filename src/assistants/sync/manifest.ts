import { isMap, isTexts, optional, StoredJson } from "../../core/stored-json.ts";
import { SYNC_MANIFEST } from "../../services/assistants/sources.ts";
import { Failure } from "../../system/failure.ts";
import { isJsonMap, type Json } from "../../text/key-path.ts";
import { sha256 } from "../../text/scalars.ts";

/** An original that sync could not write again as it is. Its target gets no other version while the file is there. */
export interface Kept {
  target: string;
  /** `KIND/NAME`, in small letters. */
  source: string;
  file: string;
}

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
  /** Digests of permissions, hooks and lines to ignore, by `PATH#KEY/KEY` of the list that holds them. */
  entries: Map<string, string[]>;
  kept: Kept[];
  /** Where an imported file was, by the path that its name would give. Other files may refer to it there. */
  places: Map<string, string>;
  /** The folders that held skills when they were imported. Skills stay there. */
  skillFolders: string[];
}

const knownDigests = new WeakMap<Uint8Array, string>();

/** The bytes must not change afterwards. */
export function digestOf(bytes: Uint8Array): string {
  return knownDigests.getOrInsertComputed(bytes, plainDigest);
}

/** Git may check text out with CRLF, which is no edit. */
function plainDigest(bytes: Uint8Array): string {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const isCrlfText = buffer.includes(13) && !buffer.includes(0);
  const plain = isCrlfText ? Buffer.from(buffer.toString("latin1").replaceAll("\r\n", "\n"), "latin1") : bytes;
  return sha256(plain).slice(0, 32);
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

const [names, digests] = [optional(isTexts), optional(isMap)];
const STORED = new StoredJson<
  Partial<
    Pick<Manifest, "targets" | "dropped"> &
      Record<"files" | "servers" | "hooks" | "kept" | "places", Record<string, string>> & {
        skill_folders: string[];
        entries: Record<string, string[]>;
      }
  >
>({
  version: 1,
  mayLackVersion: true,
  shape: {
    targets: names,
    dropped: names,
    files: digests,
    servers: digests,
    hooks: digests,
    entries: digests,
    kept: digests,
    places: digests,
    skill_folders: names,
  },
  remedy: "Restore it from git, or delete it and run `perseus agents sync --force`.",
  indent: 2,
});

export function parseManifest(text: string): Manifest {
  const hint = "Keep either side, then run `perseus agents sync --force`.";
  if (/^<{7} /m.test(text)) throw new Failure("it holds a merge conflict", { place: { file: SYNC_MANIFEST }, hint });
  const {
    targets = [],
    dropped = [],
    skill_folders: skillFolders = [],
    entries = {},
    ...maps
  } = STORED.parse(text.trimEnd() || "{}", SYNC_MANIFEST);
  const map = (name: keyof typeof maps): Map<string, string> => new Map(Object.entries(maps[name] ?? {}));
  const kept = [...map("kept")].map(([id, file]) => {
    // A rule may be called `c#`.
    const [target = "", ...source] = id.split("#");
    return { target, source: source.join("#"), file: String(file) };
  });
  return {
    targets,
    dropped,
    files: map("files"),
    servers: map("servers"),
    hooks: map("hooks"),
    entries: new Map(Object.entries(entries).filter(([, value]) => isTexts(value))),
    kept,
    places: map("places"),
    skillFolders,
  };
}

export function formatManifest({
  targets,
  dropped,
  files,
  servers,
  hooks,
  entries,
  kept,
  places,
  skillFolders,
}: Manifest): string {
  const unserved = [...new Set(dropped)].filter((name) => !targets.includes(name)).sort();
  return STORED.text({
    targets: targets.toSorted(),
    dropped: unserved.length > 0 ? unserved : undefined,
    files: sortedMap(files),
    servers: sortedMap(servers),
    hooks: hooks.size > 0 ? sortedMap(hooks) : undefined,
    entries: entries.size > 0 ? sortedMap(entries) : undefined,
    kept:
      kept.length > 0 ? sortedMap(kept.map(({ target, source, file }) => [`${target}#${source}`, file])) : undefined,
    places: places.size > 0 ? sortedMap(places) : undefined,
    skill_folders: skillFolders.length > 0 ? skillFolders.toSorted() : undefined,
  });
}
