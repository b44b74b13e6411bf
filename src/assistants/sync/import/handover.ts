import { posix } from "node:path";
import type { Context } from "../../../core/context.ts";
import { pathInside } from "../../../core/gates.ts";
import { readTextIfPresent } from "../../../core/text-files.ts";
import { MANUAL } from "../../../services/assistants/manual-marks.ts";
import type { Server, Source, Sources } from "../../../services/assistants/sources.ts";
import { SYNC_MANIFEST } from "../../../services/assistants/sources.ts";
import { editFile } from "../../../services/owned-files/edit.ts";
import { guardedPath } from "../../../services/owned-files/guard.ts";
import { readBytes } from "../../../system/files.ts";
import type { Json } from "../../../text/key-path.ts";
import { isJsonMap } from "../../../text/key-path.ts";
import { ANY_PERSEUS_HOOK, PROGRAM } from "../../install/entries.ts";
import type { Adapter } from "../adapters.ts";
import { argumentsIn } from "../command-arguments.ts";
import { Disk, mayHoldOutput, outputFolders } from "../disk.ts";
import { digestOf, digestOfEntry, formatManifest, type Manifest, parseManifest } from "../manifest.ts";
import type { Kind } from "../new-sources.ts";
import { MAX_FILE_BYTES } from "../read-sources.ts";
import type { SettingsEntry } from "../settings/entries.ts";
import { digestOfItem } from "../settings/holders.ts";
import { entriesId } from "../settings/plan.ts";
import { translate } from "../translate.ts";
import { readOriginal } from "./layout.ts";

const NO_SOURCES: Sources = { agents: [], skills: [], rules: [], commands: [], servers: [] };

/** Where a sync would write an original again from its source, and what it would drop. */
function rewritten(source: Partial<Sources>, adapter: Adapter): { path?: string; losses: string[] } {
  // These lose nothing: placeholders and patterns stay as written, and we added a read-only agent's tools ourselves.
  const harmless = [
    "arguments",
    "tool patterns",
    ...(source.skills ? [MANUAL, "shell lines"] : []),
    ...(adapter.readOnlyFields ? ["tools"] : []),
  ];
  const { files, losses } = translate({ ...NO_SOURCES, ...source }, [adapter]);
  return {
    path: files[0]?.path,
    losses: losses.filter(({ field }) => !harmless.includes(field)).map(({ message }) => message),
  };
}

/** Enters imported originals in sync's record, so that it may replace them for as long as they are not edited. */
export class Handover {
  readonly notes: string[] = [];
  private readonly manifest: Manifest;
  private readonly before: string;
  private readonly disk: Disk;
  private readonly ctx: Context;

  constructor(ctx: Context) {
    this.ctx = ctx;
    this.disk = new Disk(ctx);
    this.manifest = parseManifest(readTextIfPresent(pathInside(SYNC_MANIFEST, ctx)) ?? "");
    this.before = formatManifest(this.manifest);
  }

  isSynced(file: string, server?: string): boolean {
    const path = this.disk.resolve(file);
    return server === undefined ? this.manifest.files.has(path) : this.manifest.servers.has(`${path}#${server}`);
  }

  /** Those that are wholly sync's. Of the files with entries, these are the ones that bear our name. */
  syncedFiles(): string[] {
    const withEntries = [...this.manifest.entries.keys()].map((id) => id.slice(0, id.lastIndexOf("#")));
    return [...this.manifest.files.keys(), ...withEntries.filter((path) => posix.parse(path).name === "perseus")];
  }

  /** Whether all that lies under a key of a settings file came from `install` or a sync. */
  holdsOnlyOurs(file: string, key: readonly string[], value: Json | undefined): boolean {
    if (Array.isArray(value))
      return value.every(
        (item) => this.hasEntry(file, { key, value: item }) || ANY_PERSEUS_HOOK.test(JSON.stringify(item)),
      );
    const isOurs = ([name, inner]: [string, Json]): boolean =>
      name === PROGRAM ||
      this.isSynced(file, name) ||
      this.hasEntry(file, { key, name, value: inner }) ||
      this.holdsOnlyOurs(file, [...key, name], inner);
    return isJsonMap(value) && Object.entries(value).every(isOurs);
  }

  isKept(file: string, source: string): boolean {
    return this.manifest.kept.some((kept) => kept.file === file && kept.source === source.toLowerCase());
  }

  /** Leaves an original as its assistant's only version of `source`, which is `KIND/NAME`. */
  keep(file: string, source: string, adapter: Adapter): void {
    if (!this.isKept(file, source))
      this.manifest.kept.push({ target: adapter.name, source: source.toLowerCase(), file });
  }

  /** `files` are an original and those that belong to it. */
  offerFiles(files: readonly [string, ...string[]], kind: Kind, source: Source, adapter: Adapter): void {
    const [original] = files;
    const { path: usual, losses } = rewritten({ [kind]: [source] }, adapter);
    const isElsewhere = !outputFolders(adapter).some((folder) => original.startsWith(`${folder}/`));
    // Sources count from 1 to 9, so they have no number for it.
    if (kind === "commands" && adapter.firstArgument === 0 && argumentsIn(readOriginal(original, this.ctx)).includes(9))
      losses.push("`$9` would become `$8`");
    const reasons = isElsewhere ? ["it would be in another folder"] : losses;
    if (!this.accepts(original, `${kind}/${source.name}`, reasons, adapter)) return;
    const paths = files.map((file) => this.disk.resolve(file)).filter(mayHoldOutput);
    for (const path of paths)
      this.manifest.files.set(path, digestOf(readBytes(this.disk.absolute(path), MAX_FILE_BYTES)));
    if (kind !== "skills" && usual && usual !== original) this.manifest.places.set(usual, original);
    const home = kind === "skills" && paths[0] && posix.dirname(posix.dirname(paths[0]));
    if (home && !this.manifest.skillFolders.includes(home)) this.manifest.skillFolders.push(home);
  }

  offerServer(file: string, entry: Json, server: Server, adapter: Adapter): void {
    if (!this.accepts(file, `servers/${server.name}`, rewritten({ servers: [server] }, adapter).losses, adapter))
      return;
    this.manifest.servers.set(`${this.disk.resolve(file)}#${server.name}`, digestOfEntry(entry));
  }

  hasEntry(file: string, item: Omit<SettingsEntry, "files">): boolean {
    return (
      this.manifest.entries.get(entriesId(this.disk.resolve(file), item.key))?.includes(digestOfItem(item)) ?? false
    );
  }

  offerEntry(file: string, item: Omit<SettingsEntry, "files">, adapter: Adapter): void {
    this.serve(adapter);
    this.manifest.entries.getOrInsert(entriesId(this.disk.resolve(file), item.key), []).push(digestOfItem(item));
  }

  save(): void {
    const after = formatManifest(this.manifest);
    if (after === this.before) return;
    editFile(guardedPath(this.disk.absolute(SYNC_MANIFEST), "perseus", this.ctx), () => after, this.ctx, {
      savesCopy: false,
    });
  }

  private accepts(file: string, source: string, losses: readonly string[], adapter: Adapter): boolean {
    if (losses.length > 0) {
      this.keep(file, source, adapter);
      this.notes.push(
        `${file}: ${adapter.displayName} keeps its own ${posix.basename(source)} until you delete it, because in sync's version ${losses.join("; ")}.`,
      );
      return false;
    }
    this.serve(adapter);
    return true;
  }

  /** Otherwise a sync for another assistant that reads the same folder would take the file for a stale one. */
  private serve({ name }: Adapter): void {
    if (!this.manifest.targets.includes(name)) this.manifest.targets.push(name);
  }
}
