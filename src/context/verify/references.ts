// What a text says about a repository: the paths, commands, symbols and versions that it names, each with its place.
import { findCodeSpans } from "../../text/code-spans.ts";
import { markFencedLines } from "../../text/fences.ts";
import { splitFrontmatter } from "../../text/frontmatter.ts";
import { findImports, withoutClosingPunctuation } from "../../text/host-imports.ts";
import { type Tone, toneOf } from "./tone.ts";

export interface Reference {
  /** A `command` is a whole line of shell, and `prose` a line of text without its code. */
  kind: "path" | "link" | "import" | "scope" | "command" | "symbol" | "prose";
  /** Exactly as it stands at its place. */
  text: string;
  /** From 1. */
  line: number;
  column: number;
  tone: Tone;
  /** Paths that are named near it, the nearest first. It may start at one of them. */
  nearby: readonly string[];
  /** For a symbol: the file that is said to hold it. */
  within?: string;
}

type Found = Pick<Reference, "kind" | "text" | "within"> & { at: number; isWeak?: boolean };

const MAX_LINE_LENGTH = 10_000;
const MAX_PATH_LENGTH = 300;
const MAX_NEARBY = 12;
/** How much of a sentence is read on each side of a reference. */
const REACH = 200;

const SILENCER = /(?:<!--|#|\/\/)\s*perseus-ignore\b/;
const SHELL_FENCE = /(?:```|~~~)\s*(?:(?:ba|z|fi)?sh|shell\w*|console|terminal|powershell|pwsh|text|txt)?\s*$/i;
const PATH = /^[\p{L}\p{N}_.*/@[(][\p{L}\p{N}_.*/@+[\](){},$-]*$/u;
const PLACE_IN_FILE = /(?::\d+(?:[-:,]\d+)*|#L\d+(?:-L?\d+)?|(?:::?|#)([A-Za-z_][\w.:-]*)(?:\(\))?)$/;
const SYMBOL = /^(?:\w+(?:\.|::|#))*([A-Za-z_]\w{3,})(\([^()]*\))?$/;
const HOLDS =
  /^\s*(?:(?:function|method|class|type|helper|hook|constant|struct|interface)\s+)?\(?(?:(?:is |are )?(?:defined|declared|exported|implemented|lives?|is) )?(?:in|from)\s+$/;
const LINK = /\]\(<?([^\s()<>]+(?:\([^\s()]*\)[^\s()<>]*)*)>?(?:\s+"[^"]*")?\)|^ {0,3}\[[^\]^]+\]:\s+(\S+)\s*$/dg;
const SENTENCE_END = /(?<!\b(?:e\.g|i\.e|etc|vs|ex))[.!?][*_)]*\s+/gi;
const BLOCK_START = /^\s*(?:[-*+] |\d+[.)] |#{1,6} |\||$)/;

export function hasExtension(path: string): boolean {
  return /[^/.]\.[A-Za-z][A-Za-z0-9]{0,9}$/.test(path);
}

function looksLikePath(word: string): boolean {
  if (word.length > MAX_PATH_LENGTH || !PATH.test(word) || word.includes("//") || !/\p{L}/u.test(word)) return false;
  return word.includes("/") || hasExtension(word) || /^\.[a-z][\w-]{3,}$/.test(word);
}

/** A path, and the symbol in `file.ts:name`, `file.py::name` or `file.rb#name`. */
function pathIn(word: string, at: number, isWeak: boolean): Found[] {
  const place = PLACE_IN_FILE.exec(word);
  const text = place ? word.slice(0, place.index) : word;
  if (!looksLikePath(text)) return [];
  const path: Found = { kind: "path", text, at, isWeak };
  const symbol = hasExtension(text) && !/\.mdx?$/.test(text) && SYMBOL.exec(place?.[1] ?? "")?.[1];
  return symbol ? [path, { kind: "symbol", text: symbol, at: at + word.lastIndexOf(symbol), within: text }] : [path];
}

/** A line of shell may create what it names, so only the program that it runs is taken to be there. */
function inShell(code: string, at: number): Found[] {
  const paths = [...code.matchAll(/[^\s"'`=<>;|&]+/g)].flatMap(({ 0: word, index }) => {
    const isRun = /^\s*(?:\$ )?(?:(?:ba)?sh |node |python3? )?$/.test(code.slice(0, index));
    return word.includes("/") && word.length <= MAX_PATH_LENGTH ? pathIn(word, at + index, !isRun) : [];
  });
  return [{ kind: "command", text: code, at }, ...paths];
}

function inCodeSpan(code: string, at: number): Found[] {
  const [, name, call] = (code.length <= MAX_PATH_LENGTH && SYMBOL.exec(code)) || [];
  const isCompound = name !== undefined && /[a-z][A-Z]|[A-Za-z]_[A-Za-z]/.test(name);
  if (name && (call || isCompound)) {
    const start = at + code.lastIndexOf(name, call ? code.indexOf("(") : code.length);
    return [{ kind: "symbol", text: name, at: start, isWeak: !isCompound }];
  }
  return /\s/.test(code) ? inShell(code, at) : pathIn(code, at, false);
}

function blank(text: string, start: number, end: number): string {
  return text.slice(0, start) + " ".repeat(end - start) + text.slice(end);
}

/** Also gives the line with its code and links blanked, which is what the tone is read from. */
function inProse(line: string): { found: Found[]; prose: string } {
  const found: Found[] = [];
  let prose = line;
  let previous: { symbol: Found; end: number } | undefined;
  for (const { start, end, fence } of findCodeSpans(line)) {
    const inner = line.slice(start + fence, end - fence);
    const isLabel =
      line[start - 1] === "[" && line.startsWith("](", end) && /^\w+:/.test(line.slice(end + 2, end + 12));
    // The label of a link to another site names something there.
    const own = isLabel ? [] : inCodeSpan(inner.trim(), start + fence + inner.length - inner.trimStart().length);
    const [first] = own;
    if (previous && first?.kind === "path" && hasExtension(first.text) && HOLDS.test(line.slice(previous.end, start))) {
      Object.assign(previous.symbol, { within: first.text, isWeak: false });
    }
    previous = first?.kind === "symbol" ? { symbol: first, end } : undefined;
    found.push(...own);
    prose = blank(prose, start, end);
  }
  prose = prose.replace(/<!--.*?(?:-->|$)/g, (comment) => " ".repeat(comment.length));
  const visible = found.filter(({ at }) => line.lastIndexOf("<!--", at) <= line.lastIndexOf("-->", at));
  for (const match of prose.includes("]") ? [...prose.matchAll(LINK)] : []) {
    const [at, end] = match.indices?.[1] ?? match.indices?.[2] ?? [0, 0];
    const scheme = line.startsWith("mdc:", at) ? "mdc:".length : 0;
    const text = line.slice(at + scheme, end).replace(/[#?].*/, "");
    if (text !== "" && !/[:{}$<>|*]|^\/\//.test(text)) visible.push({ kind: "link", text, at: at + scheme });
    prose = blank(prose, at, end);
  }
  for (const { 0: word, index } of prose.includes("/") ? [...prose.matchAll(/(?<=^|[\s(*"'])[\w.][^\s*"']*/g)] : []) {
    const text = withoutClosingPunctuation(word);
    if (!text.includes("/")) continue;
    if (hasExtension(text.replace(/:\d+$/, "")) || text.endsWith("/"))
      visible.push(...pathIn(text, index, text.endsWith("/")));
    prose = blank(prose, index, index + text.length);
  }
  return { found: visible, prose };
}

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

function lastSentence(text: string): string {
  return text.slice(-REACH).split(SENTENCE_END).at(-1) as string;
}

/** In the order of the text. */
export function findReferences(text: string): Reference[] {
  const parts = splitFrontmatter(text);
  const head = parts ? (parts.opening + parts.yaml).split("\n") : [];
  const { lines, fenced } = ownLines(text, head.length);
  const imports = Map.groupBy(findImports(lines.join("\n")), ({ line }) => line);
  const parsed = lines.map((line, index) => (fenced[index] ? { found: [], prose: "" } : inProse(line)));
  const references = scopes(head);
  const headings: { prose: string; paths: string[] }[] = [];
  let [recent, opener, earlier, isShell, offset] = [
    references.map(({ text }) => text).slice(0, MAX_NEARBY),
    "",
    "",
    false,
    0,
  ];

  for (const [index, line] of lines.entries()) {
    let { found, prose } = parsed[index] as { found: Found[]; prose: string };
    if (fenced[index] && /^[\s>]*(?:[-*+] |\d+[.)] )?(?:```|~~~)/.test(line)) isShell = SHELL_FENCE.test(line);
    else if (fenced[index] && isShell) {
      const [code = "", comment = ""] = line.split(/(?:^|\s)(?:#|\/\/)(.*)/);
      if (code.trim()) found = inShell(code.trim(), code.length - code.trimStart().length);
      prose = " ".repeat(code.length) + comment;
    }
    for (const { word, offset: at } of imports.get(index + 1) ?? []) {
      const path = withoutClosingPunctuation(word).replace(/#.*/, "");
      if (looksLikePath(path)) found.push({ kind: "import", text: path, at: at - offset + 1 });
    }
    offset += line.length + 1;
    if (!fenced[index] && prose.trim()) found.push({ kind: "prose", text: line, at: 0 });

    const paths = found.filter(({ kind }) => kind === "path").map(({ text }) => text);
    const level = fenced[index] ? 0 : (/^#{1,6}(?= )/.exec(line)?.[0].length ?? 0);
    if (level > 0) {
      headings.length = level;
      headings[level - 1] = { prose, paths };
      [recent, opener] = [[], ""];
    }
    if (!fenced[index] && BLOCK_START.test(line)) earlier = "";
    const nearby = [
      ...paths.slice(0, MAX_NEARBY),
      ...recent,
      ...headings
        .flatMap(({ paths }) => paths)
        .reverse()
        .slice(0, MAX_NEARBY),
    ];
    const next = BLOCK_START.test(lines[index + 1] ?? "") ? "" : (parsed[index + 1]?.prose ?? "");
    const isUnderOpener = fenced[index] || /^\s*(?:[-*+|]|\d+[.)])\s|^\s/.test(line);
    const lead = `${headings.at(-1)?.prose.slice(0, REACH) ?? ""} ${isUnderOpener ? opener : ""}`;
    for (const { kind, text, at, within, isWeak } of found.sort((a, b) => a.at - b.at)) {
      const end = kind === "prose" ? 0 : at + text.length;
      const before = lastSentence(`${earlier} ${prose.slice(Math.max(0, at - REACH), at)}`);
      const [after = ""] = `${prose.slice(end, end + REACH)} ${next}`.slice(0, REACH).split(SENTENCE_END, 1);
      const tone = toneOf(before.replace(/\s+/g, " "), after.replace(/\s+/g, " "), lead);
      const column = at + 1;
      references.push({
        kind,
        text,
        line: index + 1,
        column,
        tone: isWeak && tone === "plain" ? "loose" : tone,
        nearby,
        within,
      });
    }
    if (paths.length > 0) recent = [...paths.reverse(), ...recent].slice(0, MAX_NEARBY);
    // In a block of shell, a comment speaks of the lines below it.
    if (fenced[index]) earlier = /^\s*#/.test(line) ? prose : line.trim() && !/```|~~~/.test(line) ? earlier : "";
    else earlier = level > 0 ? "" : lastSentence(`${earlier} ${prose}`);
    if (!fenced[index] && /:[*_\s]*$/.test(line)) opener = lastSentence(prose);
    else if (line.trim() && !isUnderOpener) opener = "";
  }
  return references;
}
