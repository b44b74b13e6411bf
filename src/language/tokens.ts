import type { Token } from "./tree.ts";

// Editors swap in typographic quotes, and not always the matching ones.
const CLOSERS: Readonly<Record<string, string>> = {
  '"': '"',
  "'": "'",
  "“": '”“"',
  "”": '”"',
  "„": "“”",
  "‘": "’‘'",
  "’": "’'",
};

export function isQuote(character: string | undefined): boolean {
  return character !== undefined && Object.hasOwn(CLOSERS, character);
}

export function isSpace(character: string | undefined): boolean {
  return character === " " || character === "\t" || character === "\u00a0";
}

export function skipSpaces(line: string, from: number): number {
  let at = from;
  while (isSpace(line[at])) at++;
  return at;
}

function isLetter(line: string, at: number): boolean {
  const lower = line.charCodeAt(at) | 32;
  return lower >= 97 && lower <= 122;
}

/** Past the letters, digits, hyphens and underscores that start at `from`. */
function skipName(line: string, from: number): number {
  let at = from;
  while (at < line.length && (isLetter(line, at) || "0123456789_-".includes(line.charAt(at)))) at++;
  return at;
}

/** Reads the string whose opening quote is at `start`. Only `\\`, `\"` and `\'` are escapes. */
export function readQuoted(line: string, start: number): Pick<Token, "value" | "end" | "unclosed"> {
  const closers = CLOSERS[line.charAt(start)] ?? "";
  let value = "";
  for (let at = start + 1; at < line.length; at++) {
    const character = line.charAt(at);
    if (closers.includes(character)) return { value, end: at + 1 };
    const isEscape = character === "\\" && at + 1 < line.length && "\\\"'".includes(line.charAt(at + 1));
    value += isEscape ? line.charAt(++at) : character;
  }
  return { value, end: line.length, unclosed: true };
}

/** Reads the token that starts at `start`. A bare word ends at a space or at any of `stops`. */
export function readToken(line: string, start: number, stops: string = ""): Token {
  const keyEnd = skipName(line, start);
  const key = isLetter(line, start) && line[keyEnd] === "=" ? line.slice(start, keyEnd) : undefined;
  const valueStart = key === undefined ? start : keyEnd + 1;
  if (isQuote(line[valueStart])) return { key, quoted: true, start, ...readQuoted(line, valueStart) };
  let end = valueStart;
  while (end < line.length && !isSpace(line[end]) && !stops.includes(line.charAt(end))) {
    // As in a shell, `--flag="two words"` is one word.
    end = line[end - 1] === "=" && isQuote(line[end]) ? readQuoted(line, end).end : end + 1;
  }
  return { key, value: line.slice(valueStart, end), quoted: false, start, end };
}

/** The tokens from `from` to the end of the line, or to a trailing `# comment` or `<!-- comment -->`. */
export function readTokens(line: string, from: number): Token[] {
  const tokens: Token[] = [];
  for (let at = skipSpaces(line, from); at < line.length; ) {
    if (line.startsWith("# ", at) || line.startsWith("<!--", at)) break;
    const token = readToken(line, at);
    tokens.push(token);
    at = skipSpaces(line, token.end);
  }
  return tokens;
}

/** The lower-case name after the `@` at `start`. */
export function readName(line: string, start: number): string {
  return line.slice(start + 1, skipName(line, start + 1)).toLowerCase();
}
