// What one line names, by the form of its words alone.
import { findCodeSpans } from "../../text/code-spans.ts";
import { withoutClosingPunctuation } from "../../text/host-imports.ts";

export interface Found {
  /** A `command` is a whole line of shell, a `scope` a pattern in frontmatter, and `prose` a whole line of text. */
  kind: "path" | "link" | "import" | "scope" | "command" | "symbol" | "prose";
  /** Exactly as it stands at its place. */
  text: string;
  /** For a symbol: the file that is said to hold it. */
  within?: string;
  at: number;
  /** Its form alone makes no claim, whatever the sentence says. */
  isWeak?: boolean;
}

export interface ParsedLine {
  found: Found[];
  /** The line with its code, links and paths blanked, which is what the tone is read from. */
  prose: string;
}

const MAX_PATH_LENGTH = 300;
const PATH = /^[\p{L}\p{N}_.*/@[(][\p{L}\p{N}_.*/@+[\](){},$-]*$/u;
const PLACE_IN_FILE = /(?::\d+(?:[-:,]\d+)*|#L\d+(?:-L?\d+)?|(?:::?|#)([A-Za-z_][\w.:-]*)(?:\(\))?)$/;
const SYMBOL = /^(?:\w+(?:\.|::|#))*([A-Za-z_]\w{3,})(\([^()]*\))?$/;
const HOLDS =
  /^\s*(?:(?:function|method|class|type|helper|hook|constant|struct|interface)\s+)?\(?(?:(?:is |are )?(?:defined|declared|exported|implemented|lives?|is) )?(?:in|from)\s+$/;
const LINK = /\]\(<?([^\s()<>]+(?:\([^\s()]*\)[^\s()<>]*)*)>?(?:\s+"[^"]*")?\)|^ {0,3}\[[^\]^]+\]:\s+(\S+)\s*$/dg;

export function hasExtension(path: string): boolean {
  return /[^/.]\.[A-Za-z][A-Za-z0-9]{0,9}$/.test(path);
}

export function looksLikePath(word: string): boolean {
  if (word.length > MAX_PATH_LENGTH || !PATH.test(word) || word.includes("//") || !/\p{L}/u.test(word)) return false;
  return word.includes("/") || hasExtension(word) || /^\.[a-z][\w-]{3,}$/.test(word);
}

/** A path, and the symbol in `file.ts:name`, `file.py::name` or `file.rb#name`. */
function pathIn(word: string, at: number, isWeak: boolean): Found[] {
  if (word.length > MAX_PATH_LENGTH) return [];
  const place = PLACE_IN_FILE.exec(word);
  const text = place ? word.slice(0, place.index) : word;
  if (!looksLikePath(text)) return [];
  const path: Found = { kind: "path", text, at, isWeak };
  const symbol = hasExtension(text) && !/\.mdx?$/.test(text) && SYMBOL.exec(place?.[1] ?? "")?.[1];
  return symbol ? [path, { kind: "symbol", text: symbol, at: at + word.lastIndexOf(symbol), within: text }] : [path];
}

/** A line of shell may create what it names, so only the program that it runs is taken to be there. */
export function inShell(code: string, at: number): Found[] {
  const paths = [...code.matchAll(/[^\s"'`=<>;|&]+/g)].flatMap(({ 0: word, index }) => {
    const isRun = /^\s*(?:\$ )?(?:(?:ba)?sh |node |python3? )?$/.test(code.slice(0, index));
    return word.includes("/") ? pathIn(word, at + index, !isRun) : [];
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

export function blank(text: string, start: number, end: number): string {
  return text.slice(0, start) + " ".repeat(end - start) + text.slice(end);
}

export function inProse(line: string): ParsedLine {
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
