import { lineEnd } from "./splice.ts";

const ASSIGNMENT = /^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*(?:=|:(?=[ \t]))([ \t]*)/gm;
const ESCAPES: Record<string, string> = { n: "\n", r: "\r", t: "\t" };

/** The index of the quote that closes the value at `start`, or -1 when the value is not a quoted one. */
function closingQuote(text: string, start: number): number {
  const quote = text[start];
  if (quote !== '"' && quote !== "'" && quote !== "`") return -1;
  let end = start + 1;
  while (end < text.length && text[end] !== quote) end += quote === '"' && text[end] === "\\" ? 2 : 1;
  const rest = text.slice(end + 1, lineEnd(text, end)).trim();
  return end < text.length && (rest === "" || rest[0] === "#") ? end : -1;
}

/** The assignments of a `.env` file. The last of a name wins, and `$NAME` is not expanded. */
export function parseDotenv(text: string): Map<string, string> {
  const values = new Map<string, string>();
  ASSIGNMENT.lastIndex = 0;
  for (let match = ASSIGNMENT.exec(text); match; match = ASSIGNMENT.exec(text)) {
    const [, name = "", gap = ""] = match;
    const start = ASSIGNMENT.lastIndex;
    const closer = closingQuote(text, start);
    const end = closer < 0 ? lineEnd(text, start) : closer;
    let value: string;
    if (closer < 0) value = ((gap + text.slice(start, end)).split(/[ \t]#/, 1)[0] ?? "").trim();
    else value = text.slice(start + 1, end);
    if (closer >= 0 && text[start] === '"') value = value.replace(/\\([nrt"\\$])/g, (_, sign) => ESCAPES[sign] ?? sign);
    values.set(name, value);
    ASSIGNMENT.lastIndex = end;
  }
  return values;
}
