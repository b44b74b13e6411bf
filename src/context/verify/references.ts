// What a text says about a repository: the paths, commands, symbols and versions that it names, each with its place.
import { markFencedLines } from "../../text/fences.ts";
import { splitFrontmatter } from "../../text/frontmatter.ts";
import { findImports, withoutClosingPunctuation } from "../../text/host-imports.ts";
import { oneLine } from "../../text/markdown.ts";
import { blank, type Found, inProse, inShell, looksLikePath, type ParsedLine } from "./line-references.ts";
import { type Tone, toneOf } from "./tone.ts";

export interface Reference extends Pick<Found, "kind" | "text" | "within"> {
  /** From 1. */
  line: number;
  column: number;
  tone: Tone;
  /** Paths that are named near it, the nearest first. It may start at one of them. */
  nearby: readonly string[];
}

const MAX_LINE_LENGTH = 10_000;
const MAX_NEARBY = 12;
/** How much of a sentence is read on each side of a reference. */
const REACH = 200;

const SILENCER = /(?:<!--|#|\/\/)\s*perseus-ignore\b/;
const FENCE = /^[\s>]*(?:[-*+] |\d+[.)] )?(?:```|~~~)/;
const SHELL_FENCE = /(?:```|~~~)\s*(?:(?:ba|z|fi)?sh|shell\w*|console|terminal|powershell|pwsh|text|txt)?\s*$/i;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|etc|vs|ex))[.!?][*_)]*\s+/gi;
const BLOCK_START = /^\s*(?:[-*+] |\d+[.)] |#{1,6} |\||$)/;

/** The patterns by which frontmatter ties a rule or a note to files. */
function scopes(head: readonly string[]): Reference[] {
  let isScope = false;
  return head.flatMap((row, index) => {
    const key = /^([\w-]+):/.exec(row);
    if (key) isScope = /^(?:globs|paths|applyTo|cites)$/.test(key[1] as string);
    if (!isScope || SILENCER.test(row) || row.length > MAX_LINE_LENGTH) return [];
    const values = blank(row, 0, key?.[0].length ?? 0).replace(/\s#.*/, "");
    return [...values.matchAll(/(?:[^\s,"'[\]{}]|\{[^{}]*\})+/g)]
      .filter(([text]) => looksLikePath(text))
      .map(({ 0: text, index: at }): Reference => {
        return { kind: "scope", text, line: index + 1, column: at + 1, tone: "plain", nearby: [] };
      });
  });
}

/** The lines that a person wrote for a reader. Comments, silenced lines and generated blocks are empty. */
function ownLines(text: string, headLength: number): { lines: string[]; fenced: boolean[] } {
  const all = text
    .split("\n")
    .map((line, index) => (index < headLength && !/^(?:title|summary):/.test(line) ? "" : line));
  const fenced = markFencedLines(all);
  let closer: RegExp | undefined;
  const lines = all.map((line, index) => {
    if (!closer && !fenced[index]) {
      if (/^\s*<!-- perseus[\w-]*:begin /.test(line)) closer = /^\s*<!-- perseus[\w-]*:end /;
      else if (/^\s*<!--/.test(line) && !line.includes("-->")) closer = /-->/;
    }
    const above = all[index - 1] ?? "";
    const isSilenced = SILENCER.test(line) || (SILENCER.test(above) && above.trimStart().search(SILENCER) === 0);
    const isOut = closer !== undefined || line.length > MAX_LINE_LENGTH || (isSilenced && !/```|~~~/.test(line));
    if (closer?.test(line)) closer = undefined;
    return isOut ? "" : line;
  });
  return { lines, fenced };
}

/** What stands around a line, with its code blanked. */
interface Surroundings {
  prose: string;
  /** The start of a sentence that runs on into the line, and the line that it runs on into. */
  earlier: string;
  next: string;
  lead: string;
}

function toneAt({ kind, text, at, isWeak }: Found, { prose, earlier, next, lead }: Surroundings): Tone {
  const end = kind === "prose" ? 0 : at + text.length;
  const before = `${earlier} ${prose.slice(Math.max(0, at - REACH), at)}`.slice(-REACH).split(SENTENCE_END).at(-1);
  const [after] = `${prose.slice(end, end + REACH)} ${next.slice(0, REACH)}`.split(SENTENCE_END, 1);
  const tone = toneOf(oneLine(before ?? ""), oneLine(after ?? ""), lead);
  return isWeak && tone === "plain" ? "loose" : tone;
}

/** Most references are found true without their tone, so it is worked out on first use. */
function referenceTo(found: Found, line: number, nearby: readonly string[], around: Surroundings): Reference {
  const { kind, text, at, within } = found;
  let tone: Tone | undefined;
  return {
    kind,
    text,
    line,
    column: at + 1,
    nearby,
    within,
    get tone() {
      tone ??= toneAt(found, around);
      return tone;
    },
  };
}

/** Each line by itself. Of fenced blocks, only those of shell are read. */
function parseLines(lines: readonly string[], fenced: readonly boolean[]): ParsedLine[] {
  const imports = Map.groupBy(findImports(lines.join("\n")), ({ line }) => line);
  let [isShell, lineEnd] = [false, 0];
  return lines.map((line, index) => {
    const lineStart = lineEnd;
    lineEnd += line.length + 1;
    if (fenced[index]) {
      const isFence = FENCE.test(line);
      if (isFence) isShell = SHELL_FENCE.test(line);
      const [code = "", comment = ""] = isShell && !isFence ? line.split(/(?:^|\s)(?:#|\/\/)(.*)/) : [];
      const found = code.trim() ? inShell(code.trim(), code.length - code.trimStart().length) : [];
      return { found, prose: " ".repeat(code.length) + comment };
    }
    const { found, prose } = inProse(line);
    for (const { word, offset } of imports.get(index + 1) ?? []) {
      const path = withoutClosingPunctuation(word).replace(/#.*/, "");
      if (looksLikePath(path)) found.push({ kind: "import", text: path, at: offset - lineStart + 1 });
    }
    if (prose.trim()) found.push({ kind: "prose", text: line, at: 0 });
    return { found: found.sort((a, b) => a.at - b.at), prose };
  });
}

/** In the order of the text. */
export function findReferences(text: string): Reference[] {
  const parts = splitFrontmatter(text);
  const head = parts ? (parts.opening + parts.yaml).split("\n") : [];
  const { lines, fenced } = ownLines(text, head.length);
  const parsed = parseLines(lines, fenced);
  const references = scopes(head);
  /** By level. */
  const headings: { prose: string; paths: string[] }[] = [];
  let recent = references.map(({ text }) => text).slice(0, MAX_NEARBY);
  /** The line that ends in a colon, above a list or a block. */
  let opener = "";
  let earlier = "";

  for (const [index, { found, prose }] of parsed.entries()) {
    const line = lines[index] as string;
    const paths = found.flatMap(({ kind, text }) => (kind === "path" ? text : [])).slice(0, MAX_NEARBY);
    const level = fenced[index] ? 0 : (/^#{1,6}(?= )/.exec(line)?.[0].length ?? 0);
    if (level > 0) {
      headings.length = level;
      headings[level - 1] = { prose: prose.slice(0, REACH), paths };
      [recent, opener] = [[], ""];
    }
    if (fenced[index] ? line.trim() === "" || FENCE.test(line) : BLOCK_START.test(line)) earlier = "";
    const isUnderOpener = fenced[index] || /^\s*(?:[-*+|]|\d+[.)])\s|^\s/.test(line);
    if (found.length > 0) {
      const nearby = [...paths, ...recent, ...headings.flatMap(({ paths }) => paths).reverse()];
      const next = fenced[index] || BLOCK_START.test(lines[index + 1] ?? "") ? "" : (parsed[index + 1]?.prose ?? "");
      const around = { prose, earlier, next, lead: `${headings.at(-1)?.prose ?? ""} ${isUnderOpener ? opener : ""}` };
      for (const one of found) references.push(referenceTo(one, index + 1, nearby, around));
    }
    if (paths.length > 0) recent = [...paths.toReversed(), ...recent].slice(0, MAX_NEARBY);
    // In a block of shell, a comment speaks of the lines below it.
    if (fenced[index]) earlier = /^\s*#/.test(line) ? prose : earlier;
    else earlier = level > 0 ? "" : `${earlier} ${prose}`.slice(-REACH);
    if (!fenced[index] && /:[*_\s]{0,4}$/.test(line)) opener = earlier.split(SENTENCE_END).at(-1) ?? "";
    else if (line.trim() && !isUnderOpener) opener = "";
  }
  return references;
}
