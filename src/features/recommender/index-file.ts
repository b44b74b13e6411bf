// The stored index: a version, the length and checksum of a JSON header, that header, and the packed catalogues.
import { type Catalogue, packCatalogue, unpackCatalogue } from "../../search/ranker-catalogue.ts";
import type { Entry } from "../skills/store.ts";

/** Raise it when entries, documents or lessons are made in another way. */
const INDEX_VERSION = 1;
const PREFIX_BYTES = 12;

/** A catalogue, and the digest of the documents and the first `examples` examples that went into it. */
export interface Taught {
  catalogue: Catalogue;
  examples: number;
  digest: string;
}

export interface Index {
  /** The state of the files and labels that it was made from. */
  signature: string;
  entries: Entry[];
  /** Taught the firm lessons, and then, if there are others, all of them. */
  taught: Taught[];
}

interface Header extends Omit<Index, "taught"> {
  taught: (Omit<Taught, "catalogue"> & { bytes: number })[];
}

/** A catalogue that starts at a multiple of eight is read in place. */
function aligned(offset: number): number {
  return Math.ceil(offset / 8) * 8;
}

export function packIndex({ signature, entries, taught }: Index): Uint8Array {
  const packed = taught.map(({ catalogue }) => packCatalogue(catalogue));
  const sizes = taught.map(({ examples, digest }, at) => ({ examples, digest, bytes: packed[at]?.length ?? 0 }));
  const header = Buffer.from(JSON.stringify({ signature, entries, taught: sizes } satisfies Header));
  const prefix = new Uint8Array(Uint32Array.of(INDEX_VERSION, header.length, Bun.hash.crc32(header)).buffer);
  const parts = [Buffer.concat([prefix, header]), ...packed];
  return Buffer.concat(parts.flatMap((part) => [part, new Uint8Array(aligned(part.length) - part.length)]));
}

/** Undefined when the bytes are damaged or come from another version. */
export function unpackIndex(stored: Uint8Array): Index | undefined {
  if (stored.length < PREFIX_BYTES) return undefined;
  const bytes = Buffer.from(stored.buffer, stored.byteOffset, stored.length);
  const json = bytes.subarray(PREFIX_BYTES, PREFIX_BYTES + bytes.readUInt32LE(4));
  const isWhole = json.length > 0 && bytes.readUInt32LE(8) === Bun.hash.crc32(json);
  if (bytes.readUInt32LE(0) !== INDEX_VERSION || !isWhole) return undefined;
  const header: Header = JSON.parse(json.toString());
  const taught: Taught[] = [];
  let start = aligned(PREFIX_BYTES + json.length);
  for (const { examples, digest, bytes: length } of header.taught) {
    const catalogue = unpackCatalogue(stored.subarray(start, start + length));
    if (!catalogue) return undefined;
    taught.push({ catalogue, examples, digest });
    start += aligned(length);
  }
  return { ...header, taught };
}
