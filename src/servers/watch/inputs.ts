import { basename, join } from "node:path";
import { type Access, fileFacts, listNames, observeReads } from "../../system/files.ts";
import { isTemporaryName } from "../../system/writes.ts";

/** The paths that a render looked at, each with how it was just before. */
export class Inputs {
  private readonly files = new Map<string, string>();
  private readonly listings = new Map<string, string>();
  /** Added before the render, so that an output's arrival in a listed folder is no change. */
  readonly outputs = new Set<string>();
  /** The outputs that hold their render, so that a deletion before the pass ends is still noticed. */
  readonly delivered = new Set<string>();

  get size(): number {
    return this.files.size + this.listings.size;
  }

  /** Records what `work` reads. Stamps come first, so an edit made during the render still counts as a change. */
  async record<T>(work: () => Promise<T>): Promise<T> {
    const observer = (path: string, access?: Access): void => {
      const stamps = access === "list" ? this.listings : this.files;
      if (stamps.has(path)) return;
      observeReads();
      stamps.set(path, access === "list" ? this.listingStamp(path) : fileStamp(path));
      observeReads(observer);
    };
    observeReads(observer);
    try {
      return await work();
    } finally {
      observeReads();
    }
  }

  /** Stops watching the files that the render itself writes. An output is still watched for deletion. */
  settle(isOwn: (path: string) => boolean): void {
    for (const stamps of [this.files, this.listings]) {
      for (const path of stamps.keys()) if (this.outputs.has(path) || isOwn(path)) stamps.delete(path);
    }
    for (const path of this.outputs) if (this.delivered.has(path) || fileFacts(path)) this.files.set(path, PRESENT);
  }

  firstChanged(): string | undefined {
    for (const [path, stamp] of this.files) {
      if (stamp === PRESENT ? !fileFacts(path) : stamp !== fileStamp(path)) return path;
    }
    for (const [path, stamp] of this.listings) if (stamp !== this.listingStamp(path)) return path;
    return undefined;
  }

  // A folder is compared by the names in it: its time changes with every temporary file, and is unreliable on shared disks.
  private listingStamp(folder: string): string {
    try {
      const outputNames = Array.from(this.outputs, (path) => basename(path));
      const isOutput = (name: string): boolean => outputNames.includes(name) && this.outputs.has(join(folder, name));
      const names = listNames(folder).filter((name) => !isTemporaryName(name) && !isOutput(name) && !isSideFile(name));
      return String(Bun.hash(names.sort().join("\0")));
    } catch {
      return "unreadable";
    }
  }
}

const PRESENT = "present";

/** SQLite's side files, which appear and vanish with any reader or writer. */
function isSideFile(name: string): boolean {
  return name.endsWith("-journal") || name.endsWith("-shm");
}

function fileStamp(path: string): string {
  const facts = fileFacts(path);
  if (!facts) return "missing";
  if (facts.isDirectory()) return "folder";
  return isSideFile(path) ? "file" : `${facts.mtimeMs} ${facts.ctimeMs} ${facts.size} ${facts.ino}`;
}
