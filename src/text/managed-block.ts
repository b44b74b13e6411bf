import { catchFailure, Failure } from "../system/failure.ts";
import { decodeExactly } from "./decode.ts";
import { markFencedLines } from "./fences.ts";
import { withoutFinalNewlines } from "./markdown.ts";
import { sha256 } from "./scalars.ts";

// A managed block is generated text between two marker comments in a file that a person also writes.
// The closing marker carries a checksum of the text, which tells a hand edit from our own last write.

export interface BlockEdit {
  bytes: Uint8Array;
  /** The block that was there had been edited by hand. */
  replacedHandEdit: boolean;
}

/** The file as a string that turns back into exactly its bytes, whatever they are. */
interface RawFile {
  raw: string;
  newline: string;
  toRaw(text: string): string;
  toBytes(raw: string): Uint8Array;
}

interface Located {
  lines: string[];
  begin: number;
  end: number;
}

function openRaw(bytes: Uint8Array): RawFile {
  const { encoding, raw: decoded } = decodeExactly(bytes);
  const newline = decoded.includes("\r\n") ? "\r\n" : "\n";
  if (!encoding.startsWith("utf-16") || bytes.length % 2 === 1) {
    const toRaw = (text: string): string => Buffer.from(text).toString("latin1");
    return { raw: Buffer.from(bytes).toString("latin1"), newline, toRaw, toBytes: (raw) => Buffer.from(raw, "latin1") };
  }
  const ordered = (buffer: Buffer): Buffer => (encoding === "utf-16be" ? buffer.swap16() : buffer);
  const raw = ordered(Buffer.from(bytes)).toString("utf16le");
  return { raw, newline, toRaw: (text) => text, toBytes: (edited) => ordered(Buffer.from(edited, "utf16le")) };
}

function bare(line: string): string {
  return line.replace(/^(?:\ufeff|\xef\xbb\xbf)/, "").trim();
}

function isMarker(line: string, name: string, side: "begin" | "end"): boolean {
  return line.includes("<!--") && bare(line).startsWith(`<!-- ${name}:${side} `) && bare(line).endsWith("-->");
}

function checksum(rawLines: readonly string[]): string {
  return sha256(rawLines.map((line) => line.trimEnd()).join("\n")).slice(0, 8);
}

/** Either side of such a conflict may hold a person's text, and replacing the block would cut the conflict in two. */
function requireMarkersOutsideConflicts(lines: readonly string[], name: string, file: string): void {
  let [opened, holdsMarker] = [-1, false];
  for (const [index, line] of lines.entries()) {
    if (/^(?:\ufeff|\xef\xbb\xbf)?<{7,}(?:\s|$)/.test(line)) [opened, holdsMarker] = [index, false];
    else if (opened < 0) continue;
    else if (!/^>{7,}(?:\s|$)/.test(line)) holdsMarker ||= isMarker(line, name, "begin") || isMarker(line, name, "end");
    else if (!holdsMarker) opened = -1;
    else {
      throw new Failure("a merge conflict runs through the generated block", {
        place: { file, line: opened + 1 },
        hint: "Resolve it, keeping either side of the generated text, then run the command again.",
      });
    }
  }
}

/** Lines keep their line ends. Markers shown in a code fence are somebody's example. */
function locate(raw: string, name: string, file: string): Located | undefined {
  const lines = raw.split(/(?<=\n)/);
  const fenced = markFencedLines(lines.map((line) => line.replace(/\r?\n$/, "")));
  requireMarkersOutsideConflicts(lines, name, file);
  const endAfter = (begin: number): number =>
    lines.findIndex((line, index) => index > begin && isMarker(line, name, "end"));
  let begin = lines.findIndex((line, index) => !fenced[index] && isMarker(line, name, "begin"));
  // A fence left open above our block must not make every render append another.
  if (begin < 0 && isMarker(lines.findLast((line) => line.trim() !== "") ?? "", name, "end")) {
    begin = lines.findLastIndex((line) => isMarker(line, name, "begin"));
  }
  const end =
    begin < 0 ? lines.findIndex((line, index) => !fenced[index] && isMarker(line, name, "end")) : endAfter(begin);
  if (begin < 0 && end < 0) return undefined;
  const reopened = lines.slice(begin + 1, end).some((line) => isMarker(line, name, "begin"));
  if (begin >= 0 && end >= 0 && !reopened) return { lines, begin, end };
  throw new Failure(`this \`${name}:${begin < 0 ? "end" : "begin"}\` marker has no partner`, {
    place: { file, line: (begin < 0 ? end : begin) + 1 },
    hint: "Put the other marker back, or delete this one and the generated text.",
  });
}

export function hasManagedBlock(bytes: Uint8Array, name: string, file: string): boolean {
  return locate(openRaw(bytes).raw, name, file) !== undefined;
}

/** Puts `text` in the block, adding one at the end when there is none. Every byte outside it stays. */
export function setManagedBlock(bytes: Uint8Array, text: string, name: string, file: string): BlockEdit {
  const { raw, newline, toRaw, toBytes } = openRaw(bytes);
  const content = toRaw(withoutFinalNewlines(text))
    .split("\n")
    .map((line) =>
      isMarker(line, name, "begin") || isMarker(line, name, "end") ? line.replace("<!--", "&lt;!--") : line,
    );
  const inner = [...content, `<!-- ${name}:end ${checksum(content)} -->`].join(newline);
  const found = locate(raw, name, file);
  if (!found) {
    const gap = bare(raw) === "" ? "" : newline.repeat(raw.endsWith("\n") ? 1 : 2);
    const opening = `<!-- ${name}:begin (generated: edit outside this block) -->`;
    return { bytes: toBytes(raw + gap + opening + newline + inner + newline), replacedHandEdit: false };
  }
  const { lines, begin, end } = found;
  const closing = lines[end] ?? "";
  const old = lines.slice(begin + 1, end);
  const edited =
    lines.slice(0, begin + 1).join("") + inner + (/\r?\n$/.exec(closing)?.[0] ?? "") + lines.slice(end + 1).join("");
  return { bytes: toBytes(edited), replacedHandEdit: old.join("").trim() !== "" && !closing.includes(checksum(old)) };
}

/** Takes the block out, with the blank line that adding it put above. */
export function removeManagedBlock(bytes: Uint8Array, name: string, file: string): Uint8Array {
  const { raw, toBytes } = openRaw(bytes);
  const found = locate(raw, name, file);
  if (!found) return bytes;
  const { lines, begin, end } = found;
  const above = lines.slice(0, lines[begin - 1]?.trim() === "" ? begin - 1 : begin);
  return toBytes([...above, ...lines.slice(end + 1)].join(""));
}

/** What lies above a block, in it and below it. Undefined where there is none, or its markers are damaged. */
export function splitManagedBlock(
  text: string,
  name: string,
): { above: string; inner: string; below: string } | undefined {
  const found = text.includes(`<!-- ${name}:`) ? catchFailure(() => locate(text, name, "")) : undefined;
  if (!found) return undefined;
  const { lines, begin, end } = found;
  const part = (from: number, to?: number): string => lines.slice(from, to).join("");
  return { above: part(0, begin), inner: part(begin + 1, end), below: part(end + 1) };
}
