// A ranker's catalogue as bytes, which are read in place.
import { DIMENSIONS, ENCODER_VERSION } from "./encoder/layout.ts";
import { type Catalogue, SKETCH_LENGTH } from "./ranker-catalogue.ts";

/** Raise it when words are split, stemmed or weighed in another way, so that stored catalogues are made again. */
const CATALOGUE_VERSION = 4;
const HEADER_BYTES = 32;

function checksumOf(header: Uint32Array, body: Uint8Array): number {
  return Bun.hash.crc32(body, Bun.hash.crc32(header.subarray(0, -1)));
}

/** A header of eight 32-bit numbers (two versions, five counts, a checksum of all the rest), then the arrays. */
export function packCatalogue(catalogue: Catalogue): Uint8Array {
  const { postings, counts, lengths, centroids, norms, sketches, verdicts, occasions } = catalogue;
  const body = Buffer.concat(
    [postings, counts, lengths, centroids, norms, sketches, verdicts, occasions].map(
      (array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength),
    ),
  );
  const sizes = [postings.length, lengths.length, verdicts.length, catalogue.encoded, catalogue.occasionsEncoded];
  const header = Uint32Array.from([CATALOGUE_VERSION, ENCODER_VERSION, ...sizes, 0]);
  header[7] = checksumOf(header, body);
  return Buffer.concat([new Uint8Array(header.buffer), body]);
}

/** Undefined when the bytes are damaged or come from another version: prepare the catalogue again. */
export function unpackCatalogue(stored: Uint8Array): Catalogue | undefined {
  if (stored.length < HEADER_BYTES) return undefined;
  const bytes = stored.byteOffset % 8 === 0 ? stored : new Uint8Array(stored);
  const buffer = bytes.buffer as ArrayBuffer;
  const header = new Uint32Array(buffer, bytes.byteOffset, HEADER_BYTES / 4);
  const [version, encoderVersion, postings = 0, documents = 0, examples = 0, encoded = 0] = header;
  const [occasionsEncoded = 0, checksum] = header.subarray(-2);
  const size = HEADER_BYTES + 12 * postings + (5 * DIMENSIONS + 8) * documents + 4 * (SKETCH_LENGTH + 1) * examples;
  if (version !== CATALOGUE_VERSION || encoderVersion !== ENCODER_VERSION || bytes.length !== size) return undefined;
  if (checksumOf(header, bytes.subarray(HEADER_BYTES)) !== checksum) return undefined;
  let end = bytes.byteOffset + HEADER_BYTES;
  const next = (byteLength: number): number => {
    end += byteLength;
    return end - byteLength;
  };
  const floats = (length: number): Float32Array => new Float32Array(buffer, next(4 * length), length);
  const integers = (length: number): Int32Array => new Int32Array(buffer, next(4 * length), length);
  return {
    postings: new Float64Array(buffer, next(8 * postings), postings),
    counts: floats(postings),
    lengths: floats(documents),
    centroids: floats(documents * DIMENSIONS),
    norms: floats(documents),
    sketches: integers(examples * SKETCH_LENGTH),
    verdicts: integers(examples),
    occasions: new Int8Array(buffer, end, documents * DIMENSIONS),
    occasionsEncoded,
    encoded,
  };
}
