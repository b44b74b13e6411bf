import { openFile, withFile } from "./files.ts";

const FIRST_CHUNK_BYTES = 32 * 1024;
const MAX_CHUNK_BYTES = 256 * 1024;
const NEWLINE = 10;

export interface LineOptions {
  /** A longer line is skipped, and never held in memory. */
  maxLineBytes: number;
  /** Only lines that begin at or after this byte. */
  start?: number;
  /** Only lines that begin before this byte. */
  end?: number;
  onSkipped?(): void;
}

/** The lines of a UTF-8 file, as large as it was when opened, without line ends or a byte-order mark. */
export function* readLines(path: string, options: LineOptions): Generator<string> {
  const { maxLineBytes, start = 0, end = Number.POSITIVE_INFINITY } = options;
  const file = openFile(path);
  try {
    // One byte early, to learn whether `start` is the beginning of a line.
    let position = Math.max(0, start - 1);
    let lineStart = position;
    let pieces: Buffer[] = [];
    for (let size = FIRST_CHUNK_BYTES; position < file.size; size = Math.min(size * 2, MAX_CHUNK_BYTES)) {
      const chunk = file.read(position, Math.min(size, file.size - position));
      if (chunk.length === 0) return;
      for (let from = 0; from < chunk.length; ) {
        if (lineStart >= end) return;
        const newline = chunk.indexOf(NEWLINE, from);
        const to = newline < 0 ? chunk.length : newline;
        const fits = position + to - lineStart <= maxLineBytes;
        if (newline < 0 && position + to < file.size) {
          if (fits) pieces.push(chunk.subarray(from));
          else pieces = [];
          break;
        }
        if (lineStart >= start && !fits) options.onSkipped?.();
        else if (lineStart >= start) {
          const raw =
            pieces.length === 0
              ? chunk.toString("utf8", from, to)
              : Buffer.concat([...pieces, chunk.subarray(from, to)]).toString();
          const line = lineStart === 0 && raw.charCodeAt(0) === 0xfeff ? raw.slice(1) : raw;
          yield line.endsWith("\r") ? line.slice(0, -1) : line;
        }
        pieces = [];
        from = to + 1;
        lineStart = position + from;
      }
      position += chunk.length;
    }
  } finally {
    file.close();
  }
}

/** At most the first `length` bytes of a file. */
export function readStart(path: string, length: number): Buffer {
  return withFile(path, (file) => file.read(0, length));
}
