import type { Directive } from "../core/definitions.ts";
import { type Param, paramName, positionalNames } from "../core/params.ts";
import { isQuote, isSpace, readName, readToken, readTokens, skipSpaces } from "./tokens.ts";
import type { CallNode, DirectiveLookup, Node, ProseLine, Token } from "./tree.ts";

/** Of several, the first here counts. */
export const CACHE_MODES = ["mock", "session", "nofingerprint", "fingerprint", "persist"] as const;
const CACHE_OPTIONS = ["ttl", "mock"];
/** Punctuation and emphasis that may follow a bare value inside a sentence. */
const INLINE_STOPS = "|,;)*]";

function isCacheMark(token: Token): boolean {
  return !token.quoted && token.key === undefined && token.value.toLowerCase() === "@cache";
}

function isCacheWord({ key, value }: Token): boolean {
  const words: readonly string[] = key === undefined ? CACHE_MODES : CACHE_OPTIONS;
  return words.includes((key ?? value).toLowerCase());
}

export function takesAllWords({ params }: Directive): boolean {
  return params[positionalNames(params).at(-1) ?? ""]?.type === "list";
}

/** The boolean option that a bare word turns on. */
export function switchNamed({ params }: Directive, word: string): string | undefined {
  const name = paramName(params, word);
  return params[name ?? ""]?.type === "boolean" ? name : undefined;
}

function firstPositional({ params }: Directive): Param | undefined {
  return params[positionalNames(params)[0] ?? ""];
}

/** A shell command keeps its backslashes; unquoted, it is everything up to the directive's own trailing options. */
function withVerbatimCommand(tokens: Token[], line: string, directive: Directive): Token[] {
  const [first] = tokens;
  if (!first || !firstPositional(directive)?.verbatim || paramName(directive.params, first.key ?? "")) return tokens;
  if (first.quoted && first.key === undefined) {
    return [{ ...first, value: line.slice(first.start + 1, first.end - 1) }, ...tokens.slice(1)];
  }
  const count = tokens.findLastIndex((token) => !paramName(directive.params, token.key ?? "")) + 1;
  const end = tokens[count - 1]?.end ?? first.end;
  return [{ value: line.slice(first.start, end), quoted: false, start: first.start, end }, ...tokens.slice(count)];
}

function callNode(directive: Directive, all: Token[], line: string, lineNumber: number, start: number): CallNode {
  const end = all.at(-1)?.end ?? start + 1 + readName(line, start).length;
  const mark = all.findIndex(isCacheMark);
  const own = mark < 0 ? all : all.slice(0, mark);
  return {
    kind: "call",
    directive,
    span: { line: lineNumber, column: start + 1, length: end - start },
    source: line.slice(start, end),
    argumentText: line.slice(own[0]?.start ?? 0, own.at(-1)?.end ?? 0),
    tokens: withVerbatimCommand(own, line, directive),
    cacheTokens: mark < 0 ? undefined : all.slice(mark + 1),
    position: "line",
    body: "",
  };
}

/** The words that no positional parameter takes. `@tier:N` is the Python Perseus's, and means nothing here. */
export function strayTokens({ directive, tokens }: CallNode): Token[] {
  if (takesAllWords(directive)) return [];
  return tokens
    .filter((token) => token.key === undefined && !token.value.startsWith("@tier:"))
    .slice(positionalNames(directive.params).length)
    .filter((token) => token.quoted || !switchNamed(directive, token.value));
}

/** "@project managers sign off" and "@read the guide first" are sentences that happen to start with a name. */
function isSentence(node: CallNode): boolean {
  if (strayTokens(node).length === 0) return false;
  const [first] = node.tokens;
  if (node.directive.inline === "anywhere" || (node.directive.inline === "quoted" && first?.quoted)) return true;
  if (node.tokens.some((token) => token.key !== undefined) || node.cacheTokens) return false;
  return !first || !firstPositional(node.directive) || !(first.quoted || /[./]|^[A-Z_\d]+$/.test(first.value));
}

/** The directive that fills this line from `start`, if one does. */
export function parseLineCall(
  line: string,
  lineNumber: number,
  start: number,
  directive: Directive,
): CallNode | undefined {
  const nameEnd = start + 1 + readName(line, start).length;
  if (directive.onlyBefore?.test(line.slice(nameEnd)) === false) return undefined;
  const node = callNode(directive, readTokens(line, nameEnd), line, lineNumber, start);
  return isSentence(node) ? undefined : node;
}

function inlineTokens(line: string, from: number, directive: Directive): Token[] | undefined {
  const tokens: Token[] = [];
  let inCache = false;
  for (let at = from; isSpace(line[at]); ) {
    const token = readToken(line, skipSpaces(line, at), INLINE_STOPS);
    if (!token.quoted && token.value.endsWith("."))
      Object.assign(token, { value: token.value.slice(0, -1), end: token.end - 1 });
    const isArgument = tokens.length === 0 && directive.inline !== "anywhere";
    const belongs = isArgument
      ? token.quoted && token.key === undefined
      : inCache
        ? isCacheWord(token)
        : isCacheMark(token) || paramName(directive.params, token.key ?? "") !== undefined;
    if (!belongs || token.unclosed) break;
    inCache ||= isCacheMark(token);
    tokens.push(token);
    at = token.end;
  }
  return tokens.length > 0 || directive.inline === "anywhere" ? tokens : undefined;
}

/** Rules out e-mail addresses, URLs, escapes and package scopes such as `@date-fns/tz` or `@date/core`. */
export function standsAlone(line: string, start: number, nameEnd: number): boolean {
  const before = line[start - 1];
  const after = line[nameEnd];
  if ((before === undefined || before === " ") && (after === undefined || after === " ")) return true;
  return (
    !/[\p{L}\p{N}_.+\-/\\@%]/u.test(before ?? "") &&
    !/^(?:[\p{L}/@(]|[.:][\p{L}\p{N}])/u.test(line.slice(nameEnd, nameEnd + 2))
  );
}

function fillsCell(line: string, start: number, end: number): boolean {
  let before = start - 1;
  while (isSpace(line[before])) before--;
  const after = line[skipSpaces(line, end)];
  return line[before] === "|" && line[before - 1] !== "\\" && (after === "|" || after === undefined);
}

/** Splits a line of prose around the directives that resolve inside it. */
export function parseInlineCalls(
  { text, outsideCode, line: lineNumber }: ProseLine,
  inTable: boolean,
  lookup: DirectiveLookup,
): Node[] {
  const nodes: Node[] = [];
  let taken = 0;
  for (let start = outsideCode.indexOf("@"); start >= 0; start = outsideCode.indexOf("@", Math.max(taken, start + 1))) {
    const name = readName(text, start);
    const nameEnd = start + 1 + name.length;
    const directive = lookup(name);
    if (!directive?.inline || !standsAlone(text, start, nameEnd)) continue;
    if (directive.inline !== "anywhere" && !isQuote(text[skipSpaces(text, nameEnd)])) continue;
    const tokens = inlineTokens(text, nameEnd, directive);
    const end = tokens?.at(-1)?.end ?? nameEnd;
    if (!tokens || (directive.inline === "cell" && !(inTable && fillsCell(text, start, end)))) continue;
    nodes.push({ kind: "text", text: text.slice(taken, start) });
    nodes.push({ ...callNode(directive, tokens, text, lineNumber, start), position: inTable ? "cell" : "prose" });
    taken = end;
  }
  return [...nodes, { kind: "text", text: text.slice(taken) }];
}
