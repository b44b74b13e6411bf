// Editors indent with tabs, and text pasted from a page or a chat has no-break spaces. YAML takes neither for a space.

const INDENT = /^[ \t\u00a0]*/;
const DASHES_AND_KEY = /^(?:-[ \u00a0]+)*(?:(?:[\w.@/-][\w .@/-]*|"[^"]*"|'[^']*'):[ \u00a0]+)?/;
const OPENS_BLOCK_TEXT = /(?:^|[:-] )[|>][+\d-]{0,2}(?:$| +#| +$)/;

function asSpaces(gap: string): string {
  return gap.replaceAll("\t", "  ").replaceAll("\u00a0", " ");
}

/**
 * The same lines with plain spaces in their indentation and after each dash and key. Values keep theirs.
 * Undefined when some lines are indented with tabs and others with spaces: their nesting depends on a tab's width.
 */
export function withPlainSpacing(text: string): string | undefined {
  const indentsWith = new Set<string | undefined>();
  let block: { keyColumn: number; indent?: string } | undefined;
  const lines = text.split("\n").map((line) => {
    const indent = INDENT.exec(line)?.[0] ?? "";
    const rest = line.slice(indent.length);
    if (block && rest.trim() === "") return block.indent ? line.replace(block.indent, asSpaces) : "";
    if (block && asSpaces(indent).length > block.keyColumn) {
      block.indent ??= indent;
      return line.replace(block.indent, asSpaces);
    }
    if (rest !== "" && rest[0] !== "#") indentsWith.add(indent[0] === "\u00a0" ? " " : indent[0]);
    const plain = asSpaces(indent) + rest.replace(DASHES_AND_KEY, asSpaces);
    const keyColumn = plain.search(/[^ -]/) - (/^[ -]*[|>]/.test(plain) ? 2 : 0);
    block = rest[0] !== "#" && OPENS_BLOCK_TEXT.test(plain.trimEnd()) ? { keyColumn } : undefined;
    return plain;
  });
  return indentsWith.has("\t") && indentsWith.has(" ") ? undefined : lines.join("\n");
}
