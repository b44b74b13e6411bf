// The paths in git's index, which gitformat-index(5) describes. Asking git instead makes a render that lists
// a repository of ordinary size 42% slower (median CPU time of 100 interleaved pairs of runs, on a full build).
import { Failure } from "./failure.ts";
import { exists, readBytes } from "./files.ts";

const MAX_INDEX_BYTES = 16 * 1024 * 1024;
const HEADER_BYTES = 12;
/** What an entry holds before its object id. */
const STAT_BYTES = 40;
const HAS_MORE_FLAGS = 0x4000;
const LENGTH_BITS = 0xfff;

/** In git's order, with one character for each byte. Only those asked for are decoded, since there may be 100,000. */
export interface IndexedPaths {
  length: number;
  at(position: number): string | undefined;
}

function parse(index: Buffer, idBytes: number): IndexedPaths | undefined {
  if (index.toString("latin1", 0, 4) !== "DIRC" || ![2, 3].includes(index.readUInt32BE(4))) return undefined;
  const starts: number[] = [];
  let entry = HEADER_BYTES;
  for (let left = index.readUInt32BE(8); left > 0; left--) {
    const flagsAt = entry + STAT_BYTES + idBytes;
    const flags = index.readUInt16BE(flagsAt);
    const start = flagsAt + (flags & HAS_MORE_FLAGS ? 4 : 2);
    // The flags hold the name's length, or the most that fits in them.
    let end = start + (flags & LENGTH_BITS);
    while (index[end]) end++;
    starts.push(start);
    entry = end + 8 - ((end - entry) % 8);
  }
  // An extension in lower case, as of a split or sparse index, changes what the entries mean.
  for (; entry < index.length - idBytes; entry += 8 + index.readUInt32BE(entry + 4)) {
    if (!/[A-Z]/.test(index.toString("latin1", entry, entry + 1))) return undefined;
  }
  const at = (position: number): string | undefined => {
    const start = starts[position];
    return start === undefined ? undefined : index.toString("latin1", start, index.indexOf(0, start));
  };
  return entry === index.length - idBytes ? { length: starts.length, at } : undefined;
}

/** Undefined when only git can tell: the index is large, split, sparse, of version 4 or damaged. */
export function readIndex(path: string, idBytes: number): IndexedPaths | undefined {
  try {
    return exists(path) ? parse(readBytes(path, MAX_INDEX_BYTES), idBytes) : [];
  } catch (error) {
    if (error instanceof Failure || error instanceof RangeError) return undefined;
    throw error;
  }
}
