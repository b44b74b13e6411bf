// Which paths git tracks, read from its index file. gitformat-index(5) describes the layout.
import { join } from "node:path";
import { Failure } from "../../system/failure.ts";
import { readBytes } from "../../system/files.ts";
import { MAX_GIT_FILE_BYTES, type Repository, readGitFile } from "./repository.ts";

const HEADER_BYTES = 12;
/** What an entry holds before its object id. */
const STAT_BYTES = 40;
/** In version 4, names that each extend the last could otherwise add up to far more than the file. */
const MAX_PATHS_BYTES = 32 * 1024 * 1024;
/** In the first byte of the flags. */
const HAS_MORE_FLAGS = 0x40;
const LENGTH_BITS = 0xfff;

/** In git's order, with one character for each byte. A damaged index has the paths before the damage. */
interface Paths {
  length: number;
  at(position: number): string | undefined;
}

function nameStart(index: Buffer, flagsAt: number): number {
  return flagsAt + ((index[flagsAt] ?? 0) & HAS_MORE_FLAGS ? 4 : 2);
}

/** Versions 2 and 3. Only the few names that a search visits are decoded, since there may be 100,000. */
function wholePaths(index: Buffer, count: number, flagsOffset: number): Paths {
  const starts: number[] = [];
  for (let entry = HEADER_BYTES; starts.length < count && entry + flagsOffset + 2 <= index.length; ) {
    const flagsAt = entry + flagsOffset;
    const start = nameStart(index, flagsAt);
    // The flags hold the name's length, or the most that fits in them.
    let end = start + ((((index[flagsAt] as number) << 8) | (index[flagsAt + 1] as number)) & LENGTH_BITS);
    while (index[end]) end++;
    if (end >= index.length) break;
    starts.push(start);
    entry = end + 8 - ((end - entry) % 8);
  }
  const at = (position: number): string | undefined => {
    const start = starts[position];
    return start === undefined ? undefined : index.toString("latin1", start, index.indexOf(0, start));
  };
  return { length: starts.length, at };
}

/** Version 4. A name is the previous one less some bytes, whose count is written seven bits at a time, and its own end. */
function packedPaths(index: Buffer, count: number, flagsOffset: number): Paths {
  const paths: string[] = [];
  for (let entry = HEADER_BYTES, room = MAX_PATHS_BYTES, path = ""; paths.length < count; ) {
    let start = nameStart(index, entry + flagsOffset);
    let dropped = -1;
    for (let byte = 0x80; byte >= 0x80; dropped = (dropped + 1) * 0x80 + (byte & 0x7f)) byte = index[start++] ?? 0;
    const end = index.indexOf(0, start);
    if (end < 0 || room < 0) break;
    path = path.slice(0, Math.max(0, path.length - dropped)) + index.toString("latin1", start, end);
    paths.push(path);
    room -= path.length;
    entry = end + 1;
  }
  return paths;
}

function indexedPaths(index: Buffer, idBytes: number): Paths {
  const version = index.length >= HEADER_BYTES && index.toString("latin1", 0, 4) === "DIRC" ? index.readUInt32BE(4) : 0;
  if (version < 2 || version > 4) return [];
  return (version === 4 ? packedPaths : wholePaths)(index, index.readUInt32BE(8), STAT_BYTES + idBytes);
}

export function indexFile({ gitDir }: Repository): string {
  return join(gitDir, "index");
}

function readIndex(repository: Repository): Paths {
  const isSha256 = /^\s*objectformat\s*=\s*sha256/im.test(readGitFile(join(repository.commonDir, "config")) ?? "");
  try {
    const { buffer, byteOffset, length } = readBytes(indexFile(repository), MAX_GIT_FILE_BYTES);
    return indexedPaths(Buffer.from(buffer, byteOffset, length), isSha256 ? 32 : 20);
  } catch (error) {
    if (error instanceof Failure) return [];
    throw error;
  }
}

/** Tells whether git tracks a path from the top of the work tree, or anything below it. */
export function trackedTest(repository: Repository): (path: string) => boolean {
  const paths = readIndex(repository);
  const firstFrom = (wanted: string): string | undefined => {
    let low = 0;
    for (let high = paths.length; low < high; ) {
      const middle = (low + high) >>> 1;
      if ((paths.at(middle) as string) < wanted) low = middle + 1;
      else high = middle;
    }
    return paths.at(low);
  };
  return (path) => {
    const bytes = Buffer.from(path).toString("latin1");
    return firstFrom(bytes) === bytes || (firstFrom(`${bytes}/`)?.startsWith(`${bytes}/`) ?? false);
  };
}
