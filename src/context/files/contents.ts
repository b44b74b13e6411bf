import { extname } from "node:path";
import type { Context } from "../../core/context.ts";
import type { Setting } from "../../core/settings.ts";
import { Failure } from "../../system/failure.ts";
import { type OpenFile, openFile } from "../../system/files.ts";
import { decodeText, looksBinary } from "../../text/decode.ts";
import { warningLine } from "../../text/markdown.ts";
import { parsingMs } from "../../text/structured.ts";
import { withoutBrokenEdge } from "./excerpts.ts";
import { FILES } from "./settings.ts";

export interface Contents {
  text: string;
  isCut: boolean;
}

const LANGUAGES = new Map([
  ["yml", "yaml"],
  ["md", "markdown"],
  ["py", "python"],
  ["js", "javascript"],
  ["ts", "typescript"],
  ["sh", "bash"],
  ["rs", "rust"],
  ["rb", "ruby"],
  ["txt", "text"],
]);

export function fenceLanguage(path: string): string {
  const extension = extname(path).slice(1).toLowerCase();
  return LANGUAGES.get(extension) ?? (/^\w+$/.test(extension) ? extension : "text");
}

function decoded(path: string, read: (file: OpenFile) => Uint8Array): { text: string; size: number } {
  const file = openFile(path);
  try {
    const text = decodeText(read(file));
    if (looksBinary(text)) throw new Failure(`cannot read ${path}: it is a binary file`, { hint: "Name a text file." });
    return { text, size: file.size };
  } finally {
    file.close();
  }
}

/** A text file, or its first `maxBytes`. One above the safe size is refused unread. */
export function readStart(path: string, ctx: Context, maxBytes: number = Number.POSITIVE_INFINITY): Contents {
  const safeBytes = ctx.setting(FILES.maxSafeBytes);
  const { text, size } = decoded(path, (file) => {
    if (file.size <= safeBytes) return file.read(0, Math.min(file.size, maxBytes));
    throw new Failure(`cannot read ${path}: its ${file.size} bytes are over the limit of ${safeBytes}`, {
      hint: `Take its end with \`@include … last=N\`, or raise \`${FILES.maxSafeBytes.key}\`.`,
    });
  });
  return size > maxBytes ? { text: withoutBrokenEdge(text, "start"), isCut: true } : { text, isCut: false };
}

/** A whole file that is about to be parsed, if there is time for that. */
export function readForParsing(path: string, file: string, ctx: Context): string {
  const { text } = readStart(path, ctx);
  ctx.host.checkDeadline?.(parsingMs(text, file));
  return text;
}

/** The last `maxBytes` of a text file of any size. */
export function readEnd(path: string, maxBytes: number): Contents {
  const { text, size } = decoded(path, (file) => {
    if (file.size <= maxBytes) return file.read(0, file.size);
    // UTF-16 needs its byte-order mark and an even offset.
    const mark = file.read(0, 2);
    const start = file.size - maxBytes;
    const isUtf16 = (mark[0] === 0xff && mark[1] === 0xfe) || (mark[0] === 0xfe && mark[1] === 0xff);
    if (isUtf16) return Buffer.concat([mark, file.read(start + (start % 2), maxBytes)]);
    // Half a character would make UTF-8 look like another encoding.
    const end = file.read(start, maxBytes);
    const firstWhole = end.findIndex((byte) => byte >> 6 !== 2);
    return end.subarray(Math.max(0, firstWhole));
  });
  return size > maxBytes ? { text: withoutBrokenEdge(text, "end"), isCut: true } : { text, isCut: false };
}

export function truncationWarning(file: string, limit: Setting<number>, ctx: Context): string {
  return warningLine(
    `${file} is truncated to ${ctx.setting(limit)} bytes. Take less of it, or raise \`${limit.key}\`.`,
  );
}
