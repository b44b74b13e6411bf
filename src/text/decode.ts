export type Encoding = "utf-8" | "utf-16le" | "utf-16be" | "windows-1252";

/** How a file was saved, so that an edit can save it the same way. */
export interface SavedAs {
  encoding: Encoding;
  bom: boolean;
  newline: "\n" | "\r\n";
}

const SNIFF_BYTES = 512;

function utf16Order(bytes: Uint8Array): Encoding | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return "utf-16be";
  if (bytes.length < 4 || (bytes[0] === 0) === (bytes[1] === 0)) return undefined;
  // Without a mark, mostly Latin UTF-16 shows as a zero in every other byte.
  const zeroSide = bytes[0] === 0 ? 0 : 1;
  const pairs = Math.min(bytes.length, SNIFF_BYTES) >> 1;
  let latin = 0;
  for (let pair = 0; pair < pairs; pair++) {
    if (bytes[pair * 2 + zeroSide] === 0 && (bytes[pair * 2 + 1 - zeroSide] ?? 0) > 8) latin++;
  }
  if (latin < pairs * 0.7) return undefined;
  return zeroSide === 0 ? "utf-16be" : "utf-16le";
}

function decodeAs(bytes: Uint8Array, encoding: Encoding): string {
  // Touching `bytes.buffer` would cost as much as reading a small file.
  if (encoding === "utf-8") return (Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes)).toString();
  return new TextDecoder(encoding as Bun.Encoding, { ignoreBOM: true }).decode(bytes);
}

/** Byte-order mark and line ends are left as they are. */
export function decodeExactly(bytes: Uint8Array): { raw: string; encoding: Encoding } {
  const encoding = utf16Order(bytes) ?? "utf-8";
  const raw = decodeAs(bytes, encoding);
  // Bad sequences and no good one beyond ASCII: a legacy code page, not UTF-8 with a damaged byte.
  if (encoding === "utf-8" && raw.includes("\ufffd") && !/[\u0080-\ufffc]/.test(raw) && !isUtf8(bytes)) {
    return { raw: decodeAs(bytes, "windows-1252"), encoding: "windows-1252" };
  }
  return { raw, encoding };
}

function isUtf8(bytes: Uint8Array): boolean {
  try {
    // Streaming tolerates a character that a byte cap cut in half.
    new TextDecoder("utf-8", { fatal: true }).decode(bytes, { stream: true });
    return true;
  } catch {
    return false;
  }
}

function clean(raw: string): string {
  const text = raw.charCodeAt(0) === 0xfeff ? raw.slice(1) : raw;
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** Text with no byte-order mark and `\n` line ends, however it was saved. */
export function decodeText(bytes: Uint8Array): string {
  return clean(decodeExactly(bytes).raw);
}

export function decodeForEditing(bytes: Uint8Array): { text: string; savedAs: SavedAs } {
  const { raw, encoding } = decodeExactly(bytes);
  const newline = raw.includes("\r\n") ? "\r\n" : "\n";
  return { text: clean(raw), savedAs: { encoding, bom: raw.charCodeAt(0) === 0xfeff, newline } };
}

function encodeWindows1252(text: string): Uint8Array | undefined {
  const alphabet = decodeAs(
    Uint8Array.from({ length: 256 }, (_, byte) => byte),
    "windows-1252",
  );
  const codes = Array.from(text, (character) => alphabet.indexOf(character));
  return codes.includes(-1) ? undefined : Uint8Array.from(codes);
}

/** The reverse of `decodeForEditing`. Text that a legacy code page cannot hold becomes UTF-8. */
export function encodeAs(text: string, { encoding, bom, newline }: SavedAs): Uint8Array {
  const raw = (bom ? "\ufeff" : "") + (newline === "\n" ? text : text.replaceAll("\n", newline));
  if (encoding === "utf-16le") return Buffer.from(raw, "utf16le");
  if (encoding === "utf-16be") return Buffer.from(raw, "utf16le").swap16();
  return (encoding === "windows-1252" ? encodeWindows1252(raw) : undefined) ?? Buffer.from(raw);
}

export function looksBinary(text: string): boolean {
  return text.slice(0, 8000).includes("\0");
}
