// The facts of many files in one folder. On Linux it asks the C library, relative to the open folder, so no path is
// walked again and no object is made. With `statSync`, a search of 1,000 notes is 5.5% slower and one of 10,000 is 24%
// (median CPU time of 100 and 40 interleaved pairs of runs, on a full build).
import { closeSync, constants, openSync } from "node:fs";
import { sep } from "node:path";
import { cFunctions } from "./c-library.ts";
import { fileFacts, isObserved } from "./files.ts";

export interface BriefFacts {
  mode: number;
  mtimeMs: number;
  ctimeMs: number;
  size: number;
  ino: number;
}

/** Follows links. The facts are good until the visit returns, and a name where nothing can be seen is passed over. */
type Visit = (name: string, facts: BriefFacts) => void;

type Statx = (folder: number, name: Uint8Array, flags: number, mask: number, facts: Int32Array) => number;

/** For fewer names, opening the library takes longer than it saves. */
export const MANY_NAMES = 300;
/** More than any file system allows a name. */
const NAME_ROOM = 4096;
const BASIC_STATS = 0x7ff;
// `struct statx` is the same on every processor. These are offsets into it, in words of 32 bits.
const [WORDS, MODE, INODE, SIZE, CHANGED, MODIFIED] = [64, 7, 8, 10, 24, 28];
const KIND_BITS = 0o170000;

export function isFile({ mode }: BriefFacts): boolean {
  return (mode & KIND_BITS) === 0o100000;
}

/** The coarsest tick of a disk's clock. */
export const COARSE_TICK_MS = 2050;

/** False while another change could still fall in the same tick of the disk's clock, and so leave this time as it is. */
export function isSettled(time: number, now: number): boolean {
  return Math.abs(now - time) > (time % 1000 === 0 ? COARSE_TICK_MS : 25);
}

let statx: Statx | undefined;

/** Undefined where there is no `statx`, as before glibc 2.28. */
function openForStatx(folder: string): number | undefined {
  try {
    statx ??= cFunctions({ statx: { args: ["i32", "ptr", "i32", "u32", "ptr"], returns: "i32" } }).statx as Statx;
    return openSync(folder, constants.O_RDONLY | constants.O_DIRECTORY);
  } catch {
    return undefined;
  }
}

function visitOne(folder: string, name: string, visit: Visit): void {
  const facts = fileFacts(folder + sep + name);
  if (facts) visit(name, facts);
}

function visitThroughStatx(descriptor: number, folder: string, names: readonly string[], visit: Visit): void {
  // The arrays themselves go to each call. Their addresses would not do, since the engine may move them.
  const spelled = Buffer.alloc(NAME_ROOM);
  const words = new Int32Array(WORDS);
  const long = (at: number): number => ((words[at] as number) >>> 0) + (words[at + 1] as number) * 2 ** 32;
  const time = (at: number): number => long(at) * 1000 + (words[at + 2] as number) / 1e6;
  const facts: BriefFacts = { mode: 0, mtimeMs: 0, ctimeMs: 0, size: 0, ino: 0 };
  for (const name of names) {
    spelled[spelled.write(name, 0, NAME_ROOM - 1)] = 0;
    if (statx?.(descriptor, spelled, 0, BASIC_STATS, words) === 0) {
      facts.mode = (words[MODE] as number) & 0xffff;
      facts.mtimeMs = time(MODIFIED);
      facts.ctimeMs = time(CHANGED);
      facts.size = long(SIZE);
      facts.ino = long(INODE);
      visit(name, facts);
    } else visitOne(folder, name, visit);
  }
}

export function visitFacts(folder: string, names: readonly string[], visit: Visit): void {
  const isWorthIt = process.platform === "linux" && names.length >= MANY_NAMES && !isObserved();
  const descriptor = isWorthIt ? openForStatx(folder) : undefined;
  if (descriptor === undefined) {
    for (const name of names) visitOne(folder, name, visit);
    return;
  }
  try {
    visitThroughStatx(descriptor, folder, names, visit);
  } finally {
    closeSync(descriptor);
  }
}
