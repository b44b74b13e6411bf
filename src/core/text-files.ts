import { exists, isMissing, readBytes, realPath } from "../system/files.ts";
import { type WriteOptions, writeFile } from "../system/writes.ts";
import { decodeText, editBytes } from "../text/decode.ts";

/** For sources, configs and records. Anything that may be larger streams, or names its own limit. */
export const MAX_TEXT_BYTES = 16 * 1024 * 1024;

/** The one way to read a text file: any byte-order mark, encoding or line end gives the same text. */
export function readText(path: string, maxBytes: number = MAX_TEXT_BYTES): string {
  return decodeText(readBytes(path, maxBytes));
}

export function readTextIfPresent(path: string, maxBytes: number = MAX_TEXT_BYTES): string | undefined {
  try {
    // Looking first is much cheaper than an exception.
    return exists(path) ? readText(path, maxBytes) : undefined;
  } catch (error) {
    if (isMissing(error)) return undefined;
    throw error;
  }
}

/** Changes a file that a person may have saved, keeping its encoding and line ends. False when nothing changed. */
export function editText(path: string, edit: (text: string) => string, options: WriteOptions = {}): boolean {
  const before = exists(path) ? readBytes(path, MAX_TEXT_BYTES) : new Uint8Array();
  const after = editBytes(before, path, edit);
  if (after !== before) writeFile(realPath(path), after, options);
  return after !== before;
}
