// Writes the two archive formats, with fixed times and owners. `Bun.Archive` writes no zip, and no execute bit.
export interface Member {
  name: string;
  bytes: Uint8Array;
  mode: number;
}

const BLOCK = 512;
const COMPRESSION = { level: 6, library: "libdeflate" } as const;
/** 1980-01-01, the earliest day that a zip can hold, in each format's spelling. */
const TAR_TIME = 315_532_800;
const ZIP_DATE = 0x21;

function tarHeader({ name, bytes, mode }: Member): Buffer {
  const octal = (value: number, width: number) => `${value.toString(8).padStart(width - 1, "0")}\0`;
  const header = Buffer.alloc(BLOCK);
  header.write(name, 0);
  header.write(octal(mode, 8) + octal(0, 8) + octal(0, 8) + octal(bytes.length, 12) + octal(TAR_TIME, 12), 100);
  // The checksum's own field counts as spaces. After it comes the type: a plain file.
  header.write(`${" ".repeat(8)}0`, 148);
  header.write("ustar\u000000", 257);
  const checksum = header.reduce((sum, byte) => sum + byte, 0);
  header.write(octal(checksum, 7), 148);
  return header;
}

export function tarGzip(members: Member[]): Uint8Array {
  const padding = (length: number) => Buffer.alloc((BLOCK - (length % BLOCK)) % BLOCK);
  const parts = members.flatMap((member) => [tarHeader(member), member.bytes, padding(member.bytes.length)]);
  return Bun.gzipSync(Buffer.concat([...parts, Buffer.alloc(2 * BLOCK)]), COMPRESSION);
}

const u16 = (...values: number[]) => new Uint8Array(Uint16Array.from(values).buffer);
const u32 = (...values: number[]) => new Uint8Array(Uint32Array.from(values).buffer);

export function zip(members: Member[]): Uint8Array {
  const [version, deflated, madeOnUnix, plainFile] = [20, 8, 0x300, 0o100000];
  const entries: Buffer[] = [];
  const directory: Buffer[] = [];
  let offset = 0;
  for (const { name, bytes, mode } of members) {
    const packed = Bun.deflateSync(bytes, COMPRESSION);
    const facts = [
      u16(version, 0, deflated, 0, ZIP_DATE),
      u32(Bun.hash.crc32(bytes), packed.length, bytes.length),
      u16(name.length, 0),
    ];
    const label = Buffer.from(name);
    const entry = Buffer.concat([u32(0x04034b50), ...facts, label, packed]);
    entries.push(entry);
    const place = [u16(0, 0, 0), u32((plainFile | mode) << 16, offset)];
    directory.push(Buffer.concat([u32(0x02014b50), u16(madeOnUnix | version), ...facts, ...place, label]));
    offset += entry.length;
  }
  const listing = Buffer.concat(directory);
  const end = [u32(0x06054b50), u16(0, 0, members.length, members.length), u32(listing.length, offset), u16(0)];
  return Buffer.concat([...entries, listing, ...end]);
}
