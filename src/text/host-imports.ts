import { blankCodeSpans } from "./code-spans.ts";
import { markFencedLines } from "./fences.ts";

// Claude Code and Gemini CLI read `@word` outside code as the name of a file to attach.

export interface ImportWord {
  /** Without the `@`, and with any punctuation that follows, since the assistants take that for part of the name. */
  word: string;
  offset: number;
  line: number;
}

// Claude Code looks inside emphasis and link text too, where the word starts a token of its own.
const IMPORT = /(?<=^|\s|(?:^|\s)[*_~[]{1,3})@([\p{L}\p{N}_./~-][^\s`]*)/gu;
const CLOSING_PUNCTUATION = ".,;:!?)]}'\"*|";

/** Code is turned into backticks of the same length, so that what follows a code span does not seem to start a word. */
function proseOf(markdown: string): string {
  const lines = markdown.split("\n");
  const fenced = markFencedLines(lines);
  return lines
    .map((line, index) => {
      if (fenced[index] || !line.includes("@")) return "`".repeat(line.length);
      const blanked = blankCodeSpans(line);
      return blanked.replace(/ /g, (space, at: number) => (line[at] === " " ? space : "`"));
    })
    .join("\n");
}

export function findImports(markdown: string): ImportWord[] {
  if (!markdown.includes("@")) return [];
  let line = 1;
  let lineEnd = markdown.indexOf("\n");
  return Array.from(proseOf(markdown).matchAll(IMPORT), (match) => {
    for (; lineEnd >= 0 && lineEnd < match.index; lineEnd = markdown.indexOf("\n", lineEnd + 1)) line++;
    return { word: match[1] as string, offset: match.index, line };
  });
}

export function withoutClosingPunctuation(word: string): string {
  let end = word.length;
  while (end > 1 && CLOSING_PUNCTUATION.includes(word.charAt(end - 1))) end--;
  return word.slice(0, end);
}

/** Makes each `@word` outside code plain text, except the `deliberate` ones. */
export function neutraliseImports(markdown: string, deliberate: ReadonlySet<string> = new Set()): string {
  const lines = markdown.split("\n");
  const found = findImports(markdown).filter(({ word }) => !deliberate.has(word));
  const hasStrayBacktick = new Map<number, boolean>();
  let result = "";
  let done = 0;
  for (const { word, offset, line } of found) {
    if (!hasStrayBacktick.has(line)) hasStrayBacktick.set(line, blankCodeSpans(lines[line - 1] ?? "").includes("`"));
    const name = `@${withoutClosingPunctuation(word)}`;
    // New backticks would pair with a stray one, or run into a neighbour's.
    const mustEscape = hasStrayBacktick.get(line) || markdown[offset + name.length] === "`";
    result += markdown.slice(done, offset) + (mustEscape ? `\\${name}` : `\`${name}\``);
    done = offset + name.length;
  }
  return result + markdown.slice(done);
}

/**
 * Gemini CLI reads a hook's reply as it does a typed prompt, where an `@` attaches a file even in code or inside a
 * word, and only a backslash stops it. Call this after `neutraliseImports`: the imports left in prose are meant.
 */
export function escapeRemainingAts(markdown: string): string {
  const meant = new Set(findImports(markdown).map(({ offset }) => offset));
  return markdown.replace(/(?<!\\)@(?=\S)/g, (at, offset: number) => (meant.has(offset) ? at : "\\@"));
}
