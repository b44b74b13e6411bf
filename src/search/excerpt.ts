import { oneLine } from "../text/markdown.ts";

/** Around each match in the text that `excerptOf` takes. Private-use characters, which no one types. */
export const MATCH_START = "\ue000";
export const MATCH_END = "\ue001";

const EXCERPT_LENGTH = 240;
const LEAD_LENGTH = 60;
const MAX_MATCHES_WEIGHED = 200;
const MATCH = /\ue000[^\ue001]*/g;

/** Where the stretch with the most different matches begins. */
function richestStart(marked: string): number {
  const matches = Array.from(marked.matchAll(MATCH).take(MAX_MATCHES_WEIGHED));
  let best = { start: 0, variety: 0 };
  for (const [first, { index: start }] of matches.entries()) {
    const near = matches.slice(first).filter(({ index }) => index < start + EXCERPT_LENGTH - LEAD_LENGTH);
    const variety = new Set(near.map((match) => match[0].toLowerCase())).size;
    if (variety > best.variety) best = { start, variety };
  }
  return best.start;
}

/** One line around the best matches, with the marks still in it. */
export function excerptOf(marked: string): string {
  const line = oneLine(marked);
  if (line.length <= EXCERPT_LENGTH) return line;
  const match = richestStart(line);
  const earliest = Math.min(match - LEAD_LENGTH, line.length - EXCERPT_LENGTH);
  const space = line.indexOf(" ", earliest);
  const start = earliest <= 0 ? 0 : space >= 0 && space < match ? space + 1 : earliest;
  const latest = start + EXCERPT_LENGTH;
  const lastSpace = line.lastIndexOf(" ", latest);
  const end = latest < line.length && lastSpace > latest - LEAD_LENGTH ? lastSpace : latest;
  return `${start > 0 ? "…" : ""}${line.slice(start, end).toWellFormed()}${end < line.length ? "…" : ""}`;
}

export function withoutMarks(excerpt: string): string {
  return excerpt.replace(/[\ue000\ue001]/g, "");
}

/** Whole words only: asterisks inside a path or a code span would change what it says. */
export function withBoldMatches(excerpt: string): string {
  if (/[`*]/.test(excerpt)) return withoutMarks(excerpt);
  const joined = excerpt.replaceAll(`${MATCH_END} ${MATCH_START}`, " ");
  return withoutMarks(joined.replace(/(?<![^ ])\ue000([^\ue001]+)\ue001(?=[.,;:!?]?(?: |$))/g, "**$1**"));
}
