import type { Context } from "../../core/context.ts";
import { pathInside } from "../../core/gates.ts";
import { readTextIfPresent } from "../../core/text-files.ts";
import type { Sources } from "../../services/assistants/sources.ts";
import { editFile } from "../../services/owned-files/edit.ts";
import { guardedPath } from "../../services/owned-files/guard.ts";
import { readBytes } from "../../system/files.ts";
import type { Json } from "../../text/key-path.ts";
import type { Adapter } from "./adapters.ts";
import { Disk, mayHoldOutput, outputFolders } from "./disk.ts";
import { digestOf, digestOfEntry, formatManifest, MANIFEST, type Manifest, parseManifest } from "./manifest.ts";
import { MAX_FILE_BYTES } from "./read-sources.ts";
import { translate } from "./translate.ts";

const NO_SOURCES: Sources = { agents: [], skills: [], rules: [], commands: [], servers: [] };

/** What a sync would drop from an original, were it written again from its source. */
function lossesOf(source: Partial<Sources>, adapter: Adapter): string[] {
  // These lose nothing: placeholders and patterns stay as written, and we added a read-only agent's tools ourselves.
  const harmless = ["arguments", "tool patterns", ...(adapter.readOnlyFields ? ["tools"] : [])];
  const { losses } = translate({ ...NO_SOURCES, ...source }, [adapter]);
  return losses.filter(({ field }) => !harmless.includes(field)).map(({ message }) => message);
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
    this.manifest = parseManifest(readTextIfPresent(pathInside(MANIFEST, ctx)) ?? "");
    this.before = formatManifest(this.manifest);
  }

  isSynced(file: string, server?: string): boolean {
    const path = this.disk.resolve(file);
    return server === undefined ? this.manifest.files.has(path) : this.manifest.servers.has(`${path}#${server}`);
  }

  /** `files` are an original and those that belong to it. */
  offerFiles(files: readonly [string, ...string[]], source: Partial<Sources>, adapter: Adapter): void {
    const [original] = files;
    if (!outputFolders(adapter).some((folder) => original.startsWith(`${folder}/`))) {
      this.notes.push(`${original} is not in the folder that sync writes. Delete it after the next sync.`);
    } else if (this.accepts(original, source, adapter)) {
      for (const path of files.map((file) => this.disk.resolve(file)).filter(mayHoldOutput)) {
        this.manifest.files.set(path, digestOf(readBytes(this.disk.absolute(path), MAX_FILE_BYTES)));
      }
    }
  }

  offerServer(file: string, name: string, entry: Json, source: Partial<Sources>, adapter: Adapter): void {
    if (!this.accepts(file, source, adapter)) return;
    this.manifest.servers.set(`${this.disk.resolve(file)}#${name}`, digestOfEntry(entry));
  }

  save(): void {
    const after = formatManifest(this.manifest);
    if (after === this.before) return;
    editFile(guardedPath(this.disk.absolute(MANIFEST), "perseus", this.ctx), () => after, this.ctx, {
      savesCopy: false,
    });
  }

  private accepts(file: string, source: Partial<Sources>, adapter: Adapter): boolean {
    const losses = lossesOf(source, adapter);
    if (losses.length > 0) {
      this.notes.push(`${file}: sync needs --force to replace this, because in its version ${losses.join("; ")}.`);
      return false;
    }
    // Otherwise a sync for another assistant that reads the same folder would take the file for a stale one.
    if (!this.manifest.targets.includes(adapter.name)) this.manifest.targets.push(adapter.name);
    return true;
  }
}
