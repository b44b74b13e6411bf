import { appendLines } from "../system/append.ts";
import { exists, withFile } from "../system/files.ts";
import { decodeText } from "../text/decode.ts";
import { plural } from "../text/markdown.ts";
import type { Context } from "./context.ts";

type JsonRecord = Record<string, unknown>;

export function parseRecord(line: string): JsonRecord | undefined {
  try {
    return line.trimStart().startsWith("{") ? JSON.parse(line) : undefined;
  } catch {
    return undefined;
  }
}

/** Whether a line is the start of a record that a full disk or a power cut ended early. A cut may leave zero bytes. */
export function isTorn(line: string): boolean {
  if (line.startsWith("\0")) return true;
  const signs = line.replace(/"[^"\\]*(?:\\.[^"\\]*)*"?/g, "");
  return signs.startsWith("{") && signs.split("{").length > signs.split("}").length;
}

function readEnd(path: string, maxBytes: number): { text: string; isCut: boolean } {
  return withFile(path, (file) => {
    const start = Math.max(0, file.size - maxBytes);
    const bytes = file.read(start, file.size - start);
    return { text: decodeText(start > 0 ? bytes.subarray(bytes.indexOf(10) + 1) : bytes), isCut: start > 0 };
  });
}

/** The objects in the last `maxBytes` of a JSON Lines file. Damaged lines are skipped with one warning. */
export function readJsonLines(path: string, maxBytes: number, ctx: Context): JsonRecord[] {
  if (!exists(path)) return [];
  const { text, isCut } = readEnd(path, maxBytes);
  if (isCut) ctx.warn(`only the last ${maxBytes} bytes of ${path} are read. Move its older lines to another file.`);
  const lines = text.split("\n").filter((line) => line.trim() !== "");
  const records = lines.map(parseRecord).filter((record) => record !== undefined);
  const damaged = lines.length - records.length;
  if (damaged > 0)
    ctx.warn(`skipped ${plural(damaged, "damaged line")} in ${path}. Correct or delete what is not JSON.`);
  return records;
}

/** For the state folder. Hold the file's lock. */
export function appendJsonLines(path: string, records: readonly object[]): void {
  const lines = records.map((record) => JSON.stringify(record));
  appendLines(path, lines);
}
