import { exists } from "../../system/files.ts";
import { type Adapter, serverLists } from "./adapters.ts";
import { type Disk, type FileOnDisk, mayHoldOutput, outputFolders } from "./disk.ts";
import type { LocalTest } from "./local-files.ts";
import { digestOf, type Manifest } from "./manifest.ts";
import { skillFoldersOf } from "./placement.ts";
import type { Output } from "./translate.ts";

export type Origin = "hand-written" | "hand-edited";

export interface Change {
  /** From the top of the workspace, with links resolved. */
  path: string;
  before: FileOnDisk | undefined;
  /** Undefined removes the file. */
  after: Uint8Array | undefined;
  mode?: number;
  /** It replaces a person's work, by `--force`. */
  displaces?: Origin;
  /** People write in the file too. */
  isShared?: true;
  /** `after` holds a person's text, which no sync could make again, so it is flushed to the disk. */
  mustLast?: boolean;
}

export interface Conflict {
  path: string;
  reason: Origin | "link";
  /** The block or MCP server, where the rest of the file is not in question. */
  part?: string;
}

/** A three-way comparison in progress: what the sources want, what is on disk and what was last written. */
export interface Plan {
  readonly disk: Disk;
  readonly force: boolean;
  /** The targets to change. The others only keep their files from being stale. */
  readonly selected: readonly Adapter[];
  /** The targets whose files are all stale, unless another target wants them. */
  readonly dropped: readonly Adapter[];
  /** The files of sources that cannot be read. What they gave last time is not known, so nothing counts as stale. */
  readonly unread: readonly string[];
  readonly isLocal: LocalTest;
  /** It starts as the last one, and ends as the next. */
  readonly manifest: Manifest;
  /** What a killed sync was about to write, by path. */
  readonly unfinished: ReadonlyMap<string, string>;
  /** The person has approved the allow rules and hooks of the sources. */
  readonly mayGrant: boolean;
  changes: Change[];
  conflicts: Conflict[];
  /** Stale, but edited since, so now the person's own. */
  released: string[];
  /** The files that lack an allow rule or a hook for want of that approval. */
  waiting: Set<string>;
  unchanged: number;
}

function isOurs({ manifest, unfinished }: Plan, path: string, digest: string): boolean {
  return manifest.files.get(path) === digest || unfinished.get(path) === digest;
}

function differsInMode(found: FileOnDisk, mode: number | undefined): boolean {
  return mode !== undefined && process.platform !== "win32" && (found.mode & 0o100) !== (mode & 0o100);
}

function planFile(plan: Plan, path: string, { bytes, mode }: Output, digest: string): void {
  const before = plan.disk.read(path);
  const found = before && (Buffer.compare(before.bytes, bytes) === 0 ? digest : digestOf(before.bytes));
  const change: Change = { path, before, after: bytes, mode };
  if (found !== undefined && found !== digest && !isOurs(plan, path, found)) {
    change.displaces = plan.manifest.files.has(path) ? "hand-edited" : "hand-written";
    if (!plan.force) {
      plan.conflicts.push({ path, reason: change.displaces });
      return;
    }
  }
  if (before && found === digest && !differsInMode(before, mode)) plan.unchanged++;
  else plan.changes.push(change);
  plan.manifest.files.set(path, digest);
}

/** Not even `--force` removes a file whose bytes differ from the recorded ones. */
function planStaleFiles(plan: Plan, wanted: ReadonlySet<string>): void {
  const { disk, manifest, unfinished } = plan;
  const folders = [...plan.selected, ...plan.dropped]
    .flatMap(outputFolders)
    .map((folder) => `${disk.resolve(folder)}/`);
  for (const path of new Set([...manifest.files.keys(), ...unfinished.keys()])) {
    if (wanted.has(path) || !folders.some((folder) => path.startsWith(folder))) continue;
    const before = mayHoldOutput(path) && disk.resolve(path) === path ? disk.read(path) : undefined;
    // It is a teammate's own, which git never brings here.
    if (!before && mayHoldOutput(path) && plan.isLocal(path)) continue;
    if (before && isOurs(plan, path, digestOf(before.bytes))) plan.changes.push({ path, before, after: undefined });
    else if (before && manifest.files.has(path)) plan.released.push(path);
    manifest.files.delete(path);
  }
}

/** Recorded files that are still there, though no target has their place any more. */
export function leftBehind({ disk, manifest, changes }: Plan, adapters: readonly Adapter[]): string[] {
  const folders = adapters.flatMap(outputFolders).map((folder) => `${disk.resolve(folder)}/`);
  const settings = adapters.flatMap(serverLists).flatMap(({ files = [] }) => files.map((file) => disk.resolve(file)));
  const files = [...manifest.files.keys()].filter((path) => !folders.some((folder) => path.startsWith(folder)));
  const holders = [...manifest.servers.keys()].map((id) => id.slice(0, id.lastIndexOf("#")));
  return [...new Set([...files, ...holders.filter((path) => !settings.includes(path))])].filter(
    (path) => mayHoldOutput(path) && !changes.some((change) => change.path === path) && exists(disk.absolute(path)),
  );
}

export function planFiles(plan: Plan, outputs: readonly Output[], adapters: readonly Adapter[]): void {
  const selected = plan.selected.map(({ name }) => name);
  const wanted = new Set<string>();
  for (const output of outputs) {
    const path = plan.disk.resolve(output.path);
    if (!output.targets.some((target) => selected.includes(target))) continue;
    if (wanted.has(path)) continue;
    wanted.add(path);
    if (mayHoldOutput(path)) planFile(plan, path, output, digestOf(output.bytes));
    // A link from an assistant's folder to the source gives it the source itself.
    else if (!path.startsWith(output.source.replace(/^~\/|SKILL\.md$/g, "")))
      plan.conflicts.push({ path: output.path, reason: "link" });
  }
  for (const output of outputs) if (!wanted.has(output.path)) wanted.add(plan.disk.resolve(output.path));
  // A target that is not being synced keeps its old copy of a skill that is moving to another folder.
  for (const folders of adapters.filter(({ name }) => !selected.includes(name)).map(skillFoldersOf)) {
    for (const { path } of outputs) {
      const home = folders.find((folder) => path.startsWith(`${folder}/`));
      if (home && !plan.manifest.files.has(path))
        for (const folder of folders) wanted.add(folder + path.slice(home.length));
    }
  }
  if (plan.unread.length === 0) planStaleFiles(plan, wanted);
}
