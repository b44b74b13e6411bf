// The stored index: a version, the length and checksum of its text, that text, and the packed catalogues.
// The text is a line of JSON for the header, and then one for each entry.
import type { Catalogue } from "../../search/ranker-catalogue.ts";
import { packCatalogue, unpackCatalogue } from "../../search/ranker-file.ts";
import { EntryList, type Outline } from "./entry-list.ts";

/** Raise it when entries, documents or lessons are made in another way. */
const INDEX_VERSION = 4;
const PREFIX_BYTES = 12;

/** A catalogue, and the digest of the documents and the first `examples` examples that went into it. */
export interface TrainedCatalogue {
  catalogue: Catalogue;
  examples: number;
  digest: string;
}

export interface Index {
  /** The state of the files, labels, servers and uses that it was made from. */
  signature: string;
  entries: EntryList;
  /** One catalogue trained on the firm lessons and, if there are other lessons, a second trained on all of them. */
  taught: TrainedCatalogue[];
}

interface Header {
  signature: string;
  outline: Outline;
  taught: (Omit<TrainedCatalogue, "catalogue"> & { bytes: number })[];
}

/** A catalogue that starts at a multiple of eight is read in place. */
function aligned(offset: number): number {
  return Math.ceil(offset / 8) * 8;
}

export function packIndex({ signature, entries, taught }: Index): Uint8Array {
  const packed = taught.map(({ catalogue }) => packCatalogue(catalogue));
  const sizes = taught.map(({ examples, digest }, at) => ({ examples, digest, bytes: packed[at]?.length ?? 0 }));
  const header: Header = { signature, outline: entries.outline, taught: sizes };
  const text = Buffer.from([JSON.stringify(header), ...entries.lines].join("\n"));
  const prefix = new Uint8Array(Uint32Array.of(INDEX_VERSION, text.length, Bun.hash.crc32(text)).buffer);
  const parts = [Buffer.concat([prefix, text]), ...packed];
  return Buffer.concat(parts.flatMap((part) => [part, new Uint8Array(aligned(part.length) - part.length)]));
}

/** Undefined when the bytes are damaged or come from another version. */
export function unpackIndex(stored: Uint8Array): Index | undefined {
  if (stored.length < PREFIX_BYTES) return undefined;
  const bytes = Buffer.from(stored.buffer, stored.byteOffset, stored.length);
  const text = bytes.subarray(PREFIX_BYTES, PREFIX_BYTES + bytes.readUInt32LE(4));
  const isWhole = text.length > 0 && bytes.readUInt32LE(8) === Bun.hash.crc32(text);
  if (bytes.readUInt32LE(0) !== INDEX_VERSION || !isWhole) return undefined;
  const lines = text.toString().split("\n");
  const header: Header = JSON.parse(lines.shift() as string);
  const taught: TrainedCatalogue[] = [];
  let start = aligned(PREFIX_BYTES + text.length);
  for (const { examples, digest, bytes: length } of header.taught) {
    const catalogue = unpackCatalogue(stored.subarray(start, start + length));
    if (!catalogue) return undefined;
    taught.push({ catalogue, examples, digest });
    start += aligned(length);
  }
  return { signature: header.signature, entries: new EntryList(header.outline, lines), taught };
}
