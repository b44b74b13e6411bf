// Finds the code on which every Markdown renderer agrees. Whatever is in doubt counts as prose, so that a caller
// who escapes prose is safe.

export interface Stretch {
  text: string;
  isCode: boolean;
}

const FENCE = /^( {0,3})(`{3,}(?!.*`)|~{3,})/;
/** A fence in a list or quotation may end with it, and Obsidian's `$$` block can swallow the opening of a later one. */
const DOUBTFUL_BLOCK = /```|~~~|\$\$/;
const SPAN = /(?<=^|[\s(*])(`[^`|]+`)(?!`)/;
/** Each of these can take a backtick away from its span: a stray one, an escape, maths and a link's address. */
const DOUBTFUL_INLINE = /[`\\$]|\]\((?![^\s()]*\))/;

/** The index after the block that opens at `start`, unless a line of it could end the block sooner. */
function endOfFence(lines: readonly string[], start: number): number | undefined {
  const [opening, indent = "", marker = ""] = FENCE.exec(lines[start] ?? "") ?? [];
  if (!opening) return undefined;
  for (let at = start + 1; at < lines.length; at++) {
    const line = (lines[at] ?? "").replace(/\n$/, "");
    if (line === opening) return at + 1;
    if ((line && !line.startsWith(indent)) || line.trimStart().startsWith(marker)) return undefined;
  }
  return lines.length;
}

/** Fenced blocks and spans with their marks, and the prose between them. Joined, they are the text. */
export function codeAndProse(text: string): Stretch[] {
  if (!/`|~~~/.test(text)) return [{ text, isCode: false }];
  const lines = text.split(/(?<=\n)/);
  const stretches: Stretch[] = [];
  const add = (text: string, isCode: boolean): void => {
    const last = stretches.at(-1);
    if (!isCode && last?.isCode === false) last.text += text;
    else stretches.push({ text, isCode });
  };
  let isParagraphClear = true;
  let at = 0;
  while (at < lines.length) {
    const line = lines[at] ?? "";
    const end = endOfFence(lines, at);
    if (end !== undefined) add(lines.slice(at, end).join(""), true);
    else if (DOUBTFUL_BLOCK.test(line)) break;
    else {
      line.split(SPAN).forEach((part, index) => {
        if (index % 2 === 0 && DOUBTFUL_INLINE.test(part)) isParagraphClear = false;
        add(part, index % 2 === 1 && isParagraphClear);
      });
    }
    if (end !== undefined || /^ *\n?$/.test(line)) isParagraphClear = true;
    at = end ?? at + 1;
  }
  add(lines.slice(at).join(""), false);
  return stretches;
}
