import { decodeExactly, decodeText, editBytes, encodeAs } from "../../text/decode.ts";

/** A `.gitignore` line that matches the path as it is spelt. */
export function ignoreLine(path: string): string {
  return path.replace(/^[#!]|[*?[\\]| $/g, "\\$&");
}

/** The file's bytes followed by the lines that it lacks. A line that the user has negated counts as present. */
export function withIgnoreLines(old: Uint8Array, lines: readonly string[]): { content: Uint8Array; added: string[] } {
  const text = decodeText(old);
  const bare = (line: string): string => line.trimEnd().replace(/^!?\/?|\/$/g, "");
  const present = new Set(text.split("\n").map(bare));
  const added = [...new Set(lines)].filter((line) => !present.has(bare(line)));
  if (added.length === 0) return { content: old, added };
  const tail = `${text === "" || text.endsWith("\n") ? "" : "\n"}${added.join("\n")}\n`;
  const { raw, encoding } = decodeExactly(old);
  const ending = encodeAs(raw.includes("\r\n") ? tail.replaceAll("\n", "\r\n") : tail, encoding);
  return { content: Buffer.concat([old, ending]), added };
}

/** The file's bytes without the lines that are exactly `line`. */
export function withoutIgnoreLine(old: Uint8Array, line: string): Uint8Array {
  const keptLines = (text: string): string[] => text.split(/(?<=\n)/).filter((one) => one.trimEnd() !== line);
  return editBytes(old, ".gitignore", (text) => keptLines(text).join(""));
}
