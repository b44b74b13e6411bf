// Editors indent with tabs, and text pasted from a page or a chat has no-break spaces. YAML takes neither for a space.

const INDENT = /^[ \t\u00a0]*/;
const DASHES_AND_KEY = /^(?:-[ \u00a0]+)*(?:(?:[\w.@/-][\w .@/-]*|"[^"]*"|'[^']*'):[ \u00a0]+)?/;
const OPENS_BLOCK_TEXT = /(?:^|[:-] )[|>][+\d-]{0,2}(?:$| +#| +$)/;

/** The same lines with plain spaces in their indentation and after each dash and key. Values keep theirs. */
export function withPlainSpacing(text: string, tabWidth: number = 2): string {
  const asSpaces = (gap: string): string => gap.replaceAll("\t", " ".repeat(tabWidth)).replaceAll("\u00a0", " ");
  let block: { keyColumn: number; indent?: string } | undefined;
  const lines = text.split("\n").map((line) => {
    const indent = INDENT.exec(line)?.[0] ?? "";
    const rest = line.slice(indent.length);
    if (block && rest.trim() === "") return block.indent ? line.replace(block.indent, asSpaces) : "";
    if (block && asSpaces(indent).length > block.keyColumn) {
      block.indent ??= indent;
      return line.replace(block.indent, asSpaces);
    }
    const plain = asSpaces(indent) + rest.replace(DASHES_AND_KEY, asSpaces);
    const keyColumn = plain.search(/[^ -]/) - (/^[ -]*[|>]/.test(plain) ? 2 : 0);
    block = rest[0] !== "#" && OPENS_BLOCK_TEXT.test(plain.trimEnd()) ? { keyColumn } : undefined;
    return plain;
  });
  return lines.join("\n");
}

/** Where some lines are indented with tabs and others with spaces, the widths that a tab may have had. Else none. */
export function doubtfulTabWidths(text: string): number[] {
  if (!/^ *\t[ \t]*[^\s#]/m.test(text)) return [];
  const used = new Set(Array.from(text.matchAll(/^[ \u00a0]+(?=[^\s#])/gm), ([gap]) => gap.length));
  return used.size === 0 ? [] : [2, ...[3].filter((width) => used.has(width)), 4, 8];
}
