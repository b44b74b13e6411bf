interface OpenFence {
  marker: string;
  quotes: number;
  column: number;
}

const FENCE_LINE = /^([ \t>]*)((?:[-*+]|\d{1,9}[.)])[ \t]+)?(`{3,}|~{3,})(.*)$/;

function quoteDepth(prefix: string): number {
  return prefix.split(">").length - 1;
}

function scanFences(lines: readonly string[]): { marks: boolean[]; open: OpenFence | undefined } {
  let open: OpenFence | undefined;
  const marks = lines.map((line) => {
    // A fence inside a block quote ends with the quote.
    if (open?.quotes && !line.trimStart().startsWith(">")) open = undefined;
    const match = line.includes("```") || line.includes("~~~") ? FENCE_LINE.exec(line) : null;
    if (!match) return open !== undefined;
    const [, prefix = "", bullet = "", marker = "", info = ""] = match;
    if (open) {
      const isCloser = marker.startsWith(open.marker) && bullet === "" && info.trim() === "";
      if (isCloser && quoteDepth(prefix) === open.quotes && prefix.length < open.column + 4) open = undefined;
      return true;
    }
    if (marker[0] === "`" && info.includes("`")) return false;
    open = { marker, quotes: quoteDepth(prefix), column: prefix.length + bullet.length };
    return true;
  });
  return { marks, open };
}

/** For each line, whether it belongs to a fenced code block, the fence lines included. */
export function markFencedLines(lines: readonly string[]): boolean[] {
  return scanFences(lines).marks;
}

/** The line that would close a fence left open by these lines. One inside a block quote needs none. */
export function missingCloser(lines: readonly string[]): string | undefined {
  const { open } = scanFences(lines);
  return open && open.quotes === 0 ? " ".repeat(open.column) + open.marker : undefined;
}
