import { Failure } from "../system/failure.ts";

/** A label that `TextDecoder` knows. */
export type Encoding = string;

const WESTERN = "windows-1252";
const SAMPLE_BYTES = 1024 * 1024;

/** What the detector may answer, by its names. Each further code page would take short Western texts for its own. */
const ENCODINGS: Record<string, Encoding> = {
  "utf-8": "utf-8",
  "utf-16-le": "utf-16le",
  "utf-16-be": "utf-16be",
  "Windows-1252": WESTERN,
  "Windows-1251": "windows-1251",
  CP932: "shift_jis",
  "EUC-JP": "euc-jp",
  Big5: "big5",
  CP949: "euc-kr",
  GB18030: "gb18030",
};

function decodeAs(bytes: Uint8Array, encoding: Encoding): string {
  return new TextDecoder(encoding as Bun.Encoding, { ignoreBOM: true }).decode(bytes);
}

/** The library takes a tenth of a second to load. */
function detectEncoding(bytes: Buffer): Encoding {
  const { detectAll } = require("jschardet") as typeof import("jschardet");
  // English around the other words would outvote them.
  const words = bytes
    .toString("latin1")
    .split(/[\t-\r ]+/)
    .filter((word) => /[\x80-\xff]/.test(word));
  const sample = bytes.includes(0) ? bytes : Buffer.from(words.join(" "), "latin1");
  const guesses = detectAll(sample, { detectEncodings: Object.keys(ENCODINGS), minimumThreshold: 0 });
  const [best, western] = [guesses[0], guesses.find(({ encoding }) => encoding === "Windows-1252")];
  const isClear = best && best.confidence > 2 * (western?.confidence ?? 0) + 0.005;
  return (isClear && ENCODINGS[best.encoding ?? ""]) || WESTERN;
}

/** Byte-order mark and line ends are left as they are. */
export function decodeExactly(bytes: Uint8Array): { raw: string; encoding: Encoding } {
  const buffer = Buffer.isBuffer(bytes) ? bytes : Buffer.from(bytes);
  const raw = buffer.toString();
  // A cap on size may have cut the last character in half.
  const damage = raw.indexOf("\ufffd");
  if ((damage < 0 || damage === raw.length - 1) && bytes[0] !== 0 && bytes[1] !== 0) return { raw, encoding: "utf-8" };
  const marked = { fffe: "utf-16le", feff: "utf-16be", efbb: "utf-8" }[buffer.toString("hex", 0, 2)];
  const isUtf8 = damage >= 0 && buffer.equals(Buffer.from(raw));
  const encoding = marked ?? (isUtf8 ? "utf-8" : detectEncoding(buffer.subarray(0, SAMPLE_BYTES)));
  return { raw: decodeAs(bytes, encoding), encoding };
}

function clean(raw: string): string {
  const text = raw.charCodeAt(0) === 0xfeff ? raw.slice(1) : raw;
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** Text with no byte-order mark and `\n` line ends, however it was saved. */
export function decodeText(bytes: Uint8Array): string {
  return clean(decodeExactly(bytes).raw);
}

/** The runtime only decodes, so text that one byte a letter cannot hold becomes UTF-8. */
export function encodeAs(raw: string, encoding: Encoding): Uint8Array {
  if (encoding === "utf-16le") return Buffer.from(raw, "utf16le");
  if (encoding === "utf-16be") return Buffer.from(raw, "utf16le").swap16();
  if (!encoding.startsWith("windows-")) return Buffer.from(raw);
  const alphabet = decodeAs(Uint8Array.from(Array(256).keys()), encoding);
  const codes = Array.from(raw, (character) => alphabet.indexOf(character));
  return codes.includes(-1) ? Buffer.from(raw) : Uint8Array.from(codes);
}

type Edit = (text: string) => string;

/** Edits a file's text with its own line ends in it. Refuses a file whose bytes could not be written back as they are. */
export function editRawBytes(bytes: Uint8Array, file: string, edit: Edit): Uint8Array {
  const { raw, encoding } = decodeExactly(bytes);
  const mark = raw.startsWith("\ufeff") ? "\ufeff" : "";
  const edited = mark + edit(raw.slice(mark.length));
  if (edited === raw) return bytes;
  if (Buffer.compare(encodeAs(raw, encoding), bytes) === 0) return encodeAs(edited, encoding);
  const cause = encoding.startsWith("utf") ? `it holds bytes that are not ${encoding}` : `it is saved as ${encoding}`;
  throw new Failure(`${cause}, so it is left as it is`, { place: { file }, hint: "Save it again as UTF-8." });
}

/** While the lines are as many as before, each keeps its own end, even in a file that mixes them. */
function withLineEndsOf(raw: string, edited: string): string {
  if (!raw.includes("\r")) return edited;
  const ends: string[] = raw.match(/\r\n?|\n/g) ?? [];
  const lines = edited.split("\n");
  if (lines.length === ends.length + 1) return lines.map((line, at) => line + (ends[at] ?? "")).join("");
  return lines.join(["\r\n", "\n"].find((end) => ends.includes(end)) ?? "\r");
}

/** `edit` sees what `decodeText` gives, and the result is saved as the file was. No change gives `bytes` itself. */
export function editBytes(bytes: Uint8Array, file: string, edit: Edit): Uint8Array {
  return editRawBytes(bytes, file, (raw) => {
    const text = clean(raw);
    const edited = edit(text);
    return edited === text ? raw : withLineEndsOf(raw, edited);
  });
}

export function looksBinary(text: string): boolean {
  return text.slice(0, 8000).includes("\0");
}
