export function splice(text: string, start: number, end: number, inserted: string = ""): string {
  return text.slice(0, start) + inserted + text.slice(end);
}

export function lineStart(text: string, offset: number): number {
  return offset === 0 ? 0 : text.lastIndexOf("\n", offset - 1) + 1;
}

/** Just past the line end of the line that holds `offset`. */
export function lineEnd(text: string, offset: number): number {
  return text.indexOf("\n", offset) + 1 || text.length;
}

/** Adds whole lines at a line's start, or at the end of a text whose last line may be unfinished. */
export function insertLines(text: string, offset: number, lines: readonly string[], newline: string): string {
  const unfinished = offset > 0 && text[offset - 1] !== "\n";
  return splice(text, offset, offset, unfinished ? newline + lines.join(newline) : lines.join(newline) + newline);
}

/** The reverse of `insertLines`. */
export function removeLines(text: string, start: number, end: number): string {
  return text[end - 1] === "\n" ? splice(text, start, end) : text.slice(0, start).replace(/\r?\n$/, "");
}
