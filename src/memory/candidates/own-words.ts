import { blankCodeSpans } from "../../text/code-spans.ts";
import { markFencedLines } from "../../text/fences.ts";
import { oneLine } from "../../text/markdown.ts";

/** Of a longer message, which is mostly pasted, only the first paragraph counts. */
const MAX_TYPED_LENGTH = 4000;

export interface Sentence {
  text: string;
  /** The same with each quotation and code span as the word `X`, so that no rule reads inside one. */
  bare: string;
  /** It is an item of a list, or a later sentence of one. */
  isItem: boolean;
}

const NOT_PROSE =
  /^(?: {4}|\t|\s*(?:[>|${}[\]│┃╭╰├└]|#(?!file:)|@\S*\s*$|\/[/*]|--|\+\+|\d{4}-\d\d-\d\d|\d\d:\d\d|at \S+ \(|(?:ERROR|WARN(?:ING)?|INFO|DEBUG|TRACE|FATAL)\b))|[{};]\s*$|=>|::|\s[!=]==?\s/;
const OPENS_DOCUMENT = /^(?:#{1,6} \S|-{3,}\s*$|"""|<[a-z][\w-]*[ >]|(?:from|subject|assistant|ai|user|human):\s)/i;
const PASTE_NOUN =
  /\b(?:logs?|output|errors?|trace|says?|said|wrote|reads|replied|readme|docs?|documentation|e-?mail|message|article|text|file|page|ticket|issue|comments?|review|prompt|transcript|example|snippet|guide|translate|summari[sz]e|proofread|rewrite|pasted?|got)\b/i;
/** After "this is…:" and "like this:" a person goes on in their own words, unless the line ends. */
const INTRODUCES_PASTE = new RegExp(
  `(?:${PASTE_NOUN.source}|\\bthis\\b(?<!like this)(?! is\\b))[^:.]{0,40}:(?:\\s|$)|\\bthis\\b[^:.]{0,40}:\\s*$`,
  "i",
);
const INTRODUCES_RULE = /\b(?:rules?|remember|memory|in mind|from now on|going forward)\b[^:.]*:/i;
const QUOTATION = /"[^"]*"|“[^”]*”|«[^»]*»|(?<=^|[\s(])['‘](?:[^'‘’]|(?<=\w)['’](?=\w))*['’](?!\w)/g;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|vs|cf|etc)\.|(?:^|\n) *\d{1,2}\.)\s+|\n/g;
const BULLET = /^\s*(?:[-*•]|\d{1,2}[.)])\s+/;
const HIDDEN = "\u0001";

/** What the person wrote in prose, up to the point at which a paste without a fence begins. */
function typedProse(message: string): string {
  const lines = message.split("\n");
  const fenced = markFencedLines(lines);
  const kept: string[] = [];
  for (const [index, line] of lines.entries()) {
    if (fenced[index]) continue;
    if (line.length > MAX_TYPED_LENGTH || OPENS_DOCUMENT.test(line)) break;
    if (NOT_PROSE.test(blankCodeSpans(line))) continue;
    const introduction = INTRODUCES_RULE.test(line) ? null : INTRODUCES_PASTE.exec(line);
    kept.push(introduction ? line.slice(0, introduction.index + introduction[0].length) : line);
    if (!introduction) continue;
    const next = lines.findIndex((later, at) => at > index && later.trim() !== "");
    // "Do this:" opens a list of the person's own.
    const isOwnList = !PASTE_NOUN.test(line) && BULLET.test(lines[next] ?? "");
    if (!fenced[next] && !lines[next]?.startsWith(">") && !isOwnList) break;
  }
  const prose = kept.join("\n").trim();
  const typed = prose.length > MAX_TYPED_LENGTH ? (prose.split("\n\n", 1)[0] ?? "") : prose;
  // A long line that runs on in lower case was wrapped by an editor.
  return typed.length > MAX_TYPED_LENGTH ? "" : typed.replace(/(?<=[^\n]{60}[\w,])\n(?=[a-z])/g, " ");
}

/** The sentences of a message that are the person's own: no code, log, quotation or pasted document. */
export function ownSentences(message: string): Sentence[] {
  const prose = typedProse(message);
  const hide = (span: string): string => HIDDEN.repeat(span.length);
  const masked = prose.replace(/`[^`\n]+`/g, hide).replace(QUOTATION, hide);
  const sentences: Sentence[] = [];
  let start = 0;
  for (const end of [...Array.from(masked.matchAll(SENTENCE_END), (match) => match.index), masked.length]) {
    const text = oneLine(prose.slice(start, end).replace(BULLET, ""));
    const bare = masked.slice(start, end).replace(BULLET, "").split(HIDDEN).join("X").replace(/X+/g, "X");
    const isItem = BULLET.test(prose.slice(prose.lastIndexOf("\n", end - 1) + 1));
    if (text) sentences.push({ text, bare: oneLine(bare).replaceAll("’", "'"), isItem });
    start = end;
  }
  return sentences;
}
