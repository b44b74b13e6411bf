/** Users' text as one line, with no control characters, cut to `maxLength` with an ellipsis. */
export function oneLine(text: string, maxLength: number = Number.POSITIVE_INFINITY): string {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: they must not reach a terminal or a table
  const line = text.replace(/[\s\x00-\x1f\x7f-\x9f]+/g, " ").trim();
  if (line.length <= maxLength) return line;
  const start = line.slice(0, maxLength - 1).replace(/[\ud800-\udbff]$/, "");
  return `${start.trimEnd()}…`;
}

export function withoutFinalNewlines(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\n") end--;
  return text.slice(0, end);
}

function longestBacktickRun(text: string): number {
  if (!text.includes("`")) return 0;
  return (text.match(/`+/g) ?? []).reduce((longest, run) => Math.max(longest, run.length), 0);
}

/** A code block whose fence is longer than any inside it. */
export function fenced(text: string, language: string = ""): string {
  const fence = "`".repeat(Math.max(3, longestBacktickRun(text) + 1));
  return `${fence}${language}\n${withoutFinalNewlines(text)}\n${fence}`;
}

export function codeSpan(text: string): string {
  const line = oneLine(text);
  const ticks = "`".repeat(longestBacktickRun(line) + 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : `\`${line}\``;
}

export function quoted(text: string): string {
  return withoutFinalNewlines(text)
    .split("\n")
    .map((line) => (line === "" ? ">" : `> ${line}`))
    .join("\n");
}

/** What takes the place of a directive that failed. */
export function warningLine(text: string): string {
  return `> ⚠ ${oneLine(text)}`;
}

/** What takes the place of a directive that found nothing. */
export function noteLine(text: string): string {
  return `> ${oneLine(text)}`;
}

export function tableCell(text: string): string {
  // A backslash before a pipe is doubled, or it would cancel the pipe's own escape.
  return oneLine(text).replace(/\\+\|?|\|/g, (found) =>
    found.endsWith("|") ? `${found.slice(0, -1).repeat(2)}\\|` : found,
  );
}

export function tableRow(cells: readonly string[]): string {
  return `| ${cells.map(tableCell).join(" | ")} |`;
}

export function table(headings: readonly string[], rows: readonly (readonly string[])[]): string {
  return [tableRow(headings), `|${"---|".repeat(headings.length)}`, ...rows.map(tableRow)].join("\n");
}

export function plural(count: number, noun: string, many: string = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : many}`;
}

/** The first `limit` lines and, when there were more, a line that counts them. */
export function capLines(lines: readonly string[], limit: number, prefix: string = "- "): string[] {
  return lines.length <= limit ? [...lines] : [...lines.slice(0, limit), `${prefix}… and ${lines.length - limit} more`];
}

/** What stands in for a missing description: the first line of prose, else the first heading. */
export function openingLine(body: string): string {
  return /^[^\s#`<|-].*/m.exec(body)?.[0] ?? /^#+ (.*)/m.exec(body)?.[1] ?? "";
}
